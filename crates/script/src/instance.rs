//! A script that has been run to its last expression, so that its functions can be called. Each thread has its own.

use crate::engine::{self, Context, Role};
use crate::{Script, errors};
use cellweave_core::internal::Result;
use cellweave_core::{Error, Params};
use rhai::{AST, Dynamic, Engine, FnPtr, FuncArgs, Position, Scope};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

/// Operations that the top level may take, and that one call of a function may.
const TOP_LEVEL_FUEL: u32 = 30_000_000;
const CALL_FUEL: u32 = 1_000_000;

pub struct Instance {
    pub script: Arc<Script>,
    pub context: Rc<Context>,
    /// The script's last expression.
    pub value: Dynamic,
    /// The functions that have been looked up in it, by `Function::number`.
    functions: RefCell<Vec<Option<Rc<FnPtr>>>>,
    engine: Engine,
    ast: AST,
}

/// One of a ruleset's functions, in a form that can go to another thread.
pub struct Function {
    pub script: Arc<Script>,
    pub number: usize,
    pub key: String,
    /// Its place in the key's array, if that is one.
    pub index: Option<usize>,
    pub signature: Signature,
}

#[derive(Default)]
pub struct Signature {
    pub arity: usize,
    /// Whether its body mentions its first parameter.
    pub uses_first: bool,
    pub captured: Vec<String>,
    pub position: Position,
}

thread_local!(static CURRENT: RefCell<Option<Rc<Instance>>> = const { RefCell::new(None) });

impl Instance {
    /// This thread's instance of the script. Only a `loud` one shows what its top level prints.
    pub fn of(script: &Arc<Script>, loud: bool) -> Result<Rc<Self>> {
        let current = CURRENT.with_borrow(|current| current.clone().filter(|own| Arc::ptr_eq(&own.script, script)));
        current.map_or_else(|| Self::load(script, loud).map(Rc::new).inspect(|new| CURRENT.set(Some(new.clone()))), Ok)
    }

    fn load(script: &Arc<Script>, loud: bool) -> Result<Self> {
        let context = Rc::new(Context::new(Params::with(script.params.clone()), !loud));
        context.fuel.set(TOP_LEVEL_FUEL);
        let mut engine = engine::new(&context);
        let ast = engine.compile(&script.text).map_err(|error| errors::parse(error, &script.text))?;
        let constants = Rc::new(RefCell::new(BTreeMap::<String, Dynamic>::new()));
        if ast.iter_functions().any(|function| !function.name.starts_with("anon$")) {
            // Rhai hides top-level constants from named functions.
            let known = constants.clone();
            #[expect(deprecated, reason = "Rhai marks the hook as volatile, not as deprecated")]
            engine.on_var(move |name, index, context| {
                let so_far = || Some(context.global_runtime_state().constants.as_ref()?.borrow().get(name)?.clone());
                let hidden = index == 0 && !context.scope().contains(name);
                Ok(hidden.then(|| known.borrow().get(name).cloned().or_else(so_far)).flatten())
            });
        }
        let mut scope = Scope::new();
        let value = engine.eval_ast_with_scope::<Dynamic>(&mut scope, &ast);
        let mut value = value.map_err(|error| errors::run(&error, &script.text, Position::NONE, &[]))?;
        for (name, _, value) in scope.iter_raw().filter(|entry| entry.1).collect::<Vec<_>>().into_iter().rev() {
            let mut value = value.clone().into_shared();
            freeze(&mut value, &mut Vec::new());
            constants.borrow_mut().insert(name.into(), value);
        }
        freeze(&mut value, &mut Vec::new());
        context.muted.set(false);
        Ok(Self { script: script.clone(), context, value: value.flatten(), functions: RefCell::default(), engine, ast })
    }

    /// What the script says of a function, or `None` if it defines none of that name.
    pub fn signature(&self, function: &FnPtr) -> Option<Signature> {
        let given = function.curry().len();
        let named = self.ast.iter_fn_def().filter(|definition| definition.name == function.fn_name());
        let definition = named.min_by_key(|definition| definition.params.len().abs_diff(given + 2))?;
        // Rhai's own walk of a syntax tree passes over the arguments of methods; its listing leaves nothing out.
        let body = format!("{:?}", definition.body);
        let mentions = |name: &rhai::ImmutableString| {
            body.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name)
        };
        let uses_first =
            definition.params.get(given).is_some_and(mentions) || body.contains("capture_parent_scope: true");
        Some(Signature {
            arity: definition.params.len().saturating_sub(given),
            uses_first,
            captured: definition.params.iter().take(given).map(ToString::to_string).collect(),
            position: definition.body.start_position(),
        })
    }

    /// Calls a function, which must return an integer or a bool.
    pub fn call(&self, function: &Function, role: Role, arguments: impl FuncArgs) -> Result<i64> {
        self.context.role.set(role);
        self.context.fuel.set(CALL_FUEL);
        let text = &self.script.text;
        let Signature { position, captured, .. } = &function.signature;
        let result = self.pointer(function)?.call::<Dynamic>(&self.engine, &self.ast, arguments);
        let result = result.map_err(|error| errors::run(&error, text, *position, captured))?;
        result.as_int().or_else(|_| result.as_bool().map(i64::from)).map_err(|_| {
            let error = Error::new(format!("it returns {}, not an integer or a bool", describe(&result)));
            let cure = match () {
                () if result.is_unit() => {
                    "give every `if` an `else` and every `switch` a `_` case, and leave out the last semicolon"
                }
                () if result.is_float() => "round it, as in (…).round().to_int()",
                () => "return a state, such as s",
            };
            errors::at(error.cure(cure), text, *position)
        })
    }

    fn pointer(&self, Function { number, key, index, .. }: &Function) -> Result<Rc<FnPtr>> {
        let mut functions = self.functions.borrow_mut();
        if functions.len() <= *number {
            functions.resize(number + 1, None);
        }
        let find = || {
            let value = self.value.as_map_ref().ok()?.get(key.as_str())?.flatten_clone();
            let value =
                if let Some(index) = index { value.as_array_ref().ok()?.get(*index)?.flatten_clone() } else { value };
            value.try_cast::<FnPtr>().map(Rc::new)
        };
        functions[*number] = functions[*number].take().or_else(find);
        functions[*number].clone().ok_or_else(|| Error::new("the script gives another ruleset each time it runs"))
    }
}

/// Makes constants of all that a value's functions have captured, so that Rhai refuses any change to them.
fn freeze(value: &mut Dynamic, seen: &mut Vec<usize>) {
    if value.is_shared() {
        // A value that is locked is one that contains itself, and is being frozen further up.
        if let Some(mut inner) = value.write_lock::<Dynamic>() {
            let address = std::ptr::from_ref::<Dynamic>(&inner).addr();
            if let Err(at) = seen.binary_search(&address) {
                seen.insert(at, address);
                freeze(&mut inner, seen);
                *inner = std::mem::take(&mut *inner).into_read_only();
            }
        }
    } else if value.is_fnptr() {
        value.write_lock::<FnPtr>().iter_mut().flat_map(|f| f.iter_curry_mut()).for_each(|item| freeze(item, seen));
    } else if value.is_array() {
        value.as_array_mut().iter_mut().flat_map(|array| array.iter_mut()).for_each(|item| freeze(item, seen));
    } else if let Ok(mut map) = value.as_map_mut() {
        map.values_mut().for_each(|item| freeze(item, seen));
    }
}

/// A value, for a message.
pub fn describe(value: &Dynamic) -> String {
    match () {
        () if value.is_unit() => "nothing".into(),
        () if value.is_int() || value.is_bool() => value.to_string(),
        () if value.is_float() => format!("the float {value}"),
        () if value.is_string() || value.is_char() => {
            format!("the text {:?}", value.to_string().chars().take(40).collect::<String>())
        }
        () if value.is_fnptr() => "a function".into(),
        () if value.is_array() => "an array".into(),
        () => format!("a {}", value.type_name()),
    }
}
