#[derive(clap::Args)]
pub struct Arguments {}
pub fn run(_: Arguments, _: std::sync::Arc<cellweave_scene::Assets>) -> cellweave_core::internal::Result<()> {
    todo!()
}
