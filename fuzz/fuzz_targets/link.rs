#![no_main]
//! A link's keys, and the run that it carries. One that is read must be written as a link that means the same.

use cellweave_recipe::Link;

libfuzzer_sys::fuzz_target!(|fragment: &str| {
    let Ok(link) = Link::parse(&format!("#{fragment}")) else { return };
    let address = link.address(None);
    assert_eq!(Link::parse(&address).map(|again| again.address(None)).as_ref(), Ok(&address));
    if let Ok(Some(weave)) = link.weave() {
        cellweave_exchange::OpenedFile::parse(String::new(), weave, &mut Vec::new()).ok();
    }
});
