fn main() -> std::process::ExitCode {
    cellweave::App::new().run()
}
