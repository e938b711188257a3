//! Frames as bytes, for an interface that shares no memory with the studio.
//!
//! Most of a frame is the same as in the one before. A field with `#[serde(with = "wire")]` is an `Arc`, which is sent
//! once, and after that only named by its address. So each thread can write one stream of frames, and read one.

use crate::frame::Frame;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

/// Says whether a value is still there. It holds a weak pointer, so no other value gets the same address.
type IsAlive = Box<dyn Fn() -> bool>;

thread_local! {
    static SENT: RefCell<HashMap<usize, IsAlive>> = RefCell::default();
    static RECEIVED: RefCell<HashMap<usize, Box<dyn Any>>> = RefCell::default();
}

/// Without its pixels, which are better moved than serialised. Each must be decoded, and in order.
pub fn encode(frame: &Frame) -> Vec<u8> {
    let gone: Vec<usize> =
        SENT.with_borrow_mut(|sent| sent.extract_if(|_, is_alive| !is_alive()).map(|(address, _)| address).collect());
    postcard::to_stdvec(&(gone, frame)).expect("a frame is plain data")
}

pub fn decode(bytes: &[u8]) -> postcard::Result<Frame> {
    let (gone, rest): (Vec<usize>, _) = postcard::take_from_bytes(bytes)?;
    RECEIVED.with_borrow_mut(|received| gone.iter().for_each(|address| _ = received.remove(address)));
    postcard::from_bytes(rest)
}

pub(crate) fn serialize<T: Serialize + ?Sized + 'static, S: Serializer>(
    value: &Arc<T>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let address = Arc::as_ptr(value).addr();
    let weak = Arc::downgrade(value);
    let is_new = SENT.with_borrow_mut(|sent| sent.insert(address, Box::new(move || weak.strong_count() > 0)).is_none());
    // Empty slices of all types may have one address.
    (address, (is_new || size_of_val(&**value) == 0).then_some(&**value)).serialize(serializer)
}

pub(crate) fn deserialize<'de, T: ?Sized + 'static, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<T>, D::Error>
where
    Arc<T>: Deserialize<'de>,
{
    let (address, value): (usize, Option<Arc<T>>) = Deserialize::deserialize(deserializer)?;
    RECEIVED.with_borrow_mut(|received| {
        received.extend(value.map(|value| (address, Box::new(value) as Box<dyn Any>)));
        received
            .get(&address)
            .and_then(|known| known.downcast_ref())
            .cloned()
            .ok_or_else(|| D::Error::custom("a frame was missed"))
    })
}
