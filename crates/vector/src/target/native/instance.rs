//! A WebAssembly module that can be called. It shares the program's memory, and its function gets a slot in the
//! program's table, so a call does not pass through JavaScript.

use js_sys::WebAssembly::{Instance, Module, Table};
use js_sys::{Function, Object, Reflect, Uint8Array};
use std::cell::RefCell;
use wasm_bindgen::{JsCast, JsValue};

/// What a module calls the program, its memory and its table.
pub const IMPORTS: [&str; 3] = ["program", "memory", "table"];
/// What it calls its function.
pub const ENTRY: &str = "run";

type Entry = unsafe extern "C" fn(*mut u64, *const u8);

thread_local! {
    static FREE_SLOTS: RefCell<Vec<u32>> = const { RefCell::new(Vec::new()) };
}

pub(super) struct Executable {
    /// In whole vectors, so that none lies across two cache lines.
    constants: Vec<u128>,
    slot: u32,
}

fn table() -> Table {
    wasm_bindgen::function_table().unchecked_into()
}

fn instantiate(code: &[u8]) -> Result<Function, JsValue> {
    let [program_name, memory_name, table_name] = IMPORTS.map(JsValue::from);
    let program = Object::new();
    Reflect::set(&program, &memory_name, &wasm_bindgen::memory())?;
    Reflect::set(&program, &table_name, &table())?;
    let imports = Object::new();
    Reflect::set(&imports, &program_name, &program)?;
    let instance = Instance::new(&Module::new(&Uint8Array::from(code))?, &imports)?;
    Reflect::get(&instance.exports(), &ENTRY.into())?.dyn_into()
}

impl Executable {
    /// There is none where the browser refuses, as it does a very long function.
    pub fn new(constants: &[u8], code: &[u8]) -> Option<Self> {
        let function = instantiate(code).ok()?;
        let slot = FREE_SLOTS.with_borrow_mut(Vec::pop).or_else(|| table().grow(1).ok())?;
        table().set(slot, &function).ok()?;
        Some(Self { constants: constants.chunks(size_of::<u128>()).map(bytemuck::pod_read_unaligned).collect(), slot })
    }

    /// # Safety
    ///
    /// The code must be an [`Entry`], and `frame` all that it expects.
    #[expect(unsafe_code, reason = "calling code that was made at run time")]
    #[inline]
    pub unsafe fn call(&self, frame: &mut [u64]) {
        // A pointer to a function is its slot.
        unsafe {
            let entry = std::mem::transmute::<usize, Entry>(self.slot as usize);
            entry(frame.as_mut_ptr(), self.constants.as_ptr().cast());
        }
    }
}

impl Drop for Executable {
    fn drop(&mut self) {
        FREE_SLOTS.with_borrow_mut(|free| free.push(self.slot));
    }
}
