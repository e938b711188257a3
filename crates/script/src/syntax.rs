//! Questions about a function's syntax tree.
//!
//! Rhai's own `walk` passes over the arguments of methods, so the tree is walked here. Its kinds of node may grow with
//! any release of Rhai, which is why that is pinned.

use rhai::{AST, ASTNode, BinaryExpr, Expr, FlowControl, FnCallExpr, ScriptFuncDef, Stmt, StmtBlock};

/// Whether the body of one of a script's functions may read a variable. Where that cannot be told, it may.
pub fn mentions(script: &AST, function: &ScriptFuncDef, variable: &str) -> bool {
    statements(script, function).iter().any(|statement| Search(variable).statement(statement))
}

/// The body of one of a script's functions.
pub fn statements(script: &AST, function: &ScriptFuncDef) -> Vec<Stmt> {
    // Rhai's `clone_functions_only_filtered` does not apply its filter.
    let mut alone = script.clone_functions_only();
    alone.retain_functions(|_, _, name, arity| function.name == name && function.params.len() == arity);
    let mut statements = Vec::new();
    // Walking is the only way to them.
    alone.walk(&mut |path: &[ASTNode]| {
        if let [ASTNode::Stmt(outermost)] = path {
            statements.push((*outermost).clone());
        }
        true
    });
    statements
}

struct Search<'a>(&'a str);

impl Search<'_> {
    fn block(&self, block: &StmtBlock) -> bool {
        block.iter().any(|statement| self.statement(statement))
    }

    fn flow(&self, flow: &FlowControl) -> bool {
        self.expression(&flow.expr) || self.block(&flow.body) || self.block(&flow.branch)
    }

    fn pair(&self, pair: &BinaryExpr) -> bool {
        self.expression(&pair.lhs) || self.expression(&pair.rhs)
    }

    fn any(&self, expressions: &[Expr]) -> bool {
        expressions.iter().any(|expression| self.expression(expression))
    }

    /// A call such as `f!()` runs in the caller's scope, and sees all its variables.
    fn call(&self, call: &FnCallExpr) -> bool {
        call.capture_parent_scope || self.any(&call.args)
    }

    fn statement(&self, statement: &Stmt) -> bool {
        match statement {
            Stmt::Noop(_) => false,
            Stmt::If(flow, _) | Stmt::While(flow, _) | Stmt::Do(flow, ..) | Stmt::TryCatch(flow, _) => self.flow(flow),
            Stmt::For(each, _) => {
                let (_item, _counter, flow) = &**each;
                self.flow(flow)
            }
            Stmt::Switch(switch, _) => {
                let (subject, cases) = &**switch;
                self.expression(subject) || cases.expressions.iter().any(|guard_and_body| self.pair(guard_and_body))
            }
            Stmt::Var(declaration, ..) => {
                let (_name, value, _) = &**declaration;
                self.expression(value)
            }
            Stmt::Assignment(assignment) => {
                let (_operator, sides) = &**assignment;
                self.pair(sides)
            }
            Stmt::FnCall(call, _) => self.call(call),
            Stmt::Block(block) => self.block(block),
            Stmt::Expr(expression) => self.expression(expression),
            Stmt::BreakLoop(value, ..) | Stmt::Return(value, ..) => {
                value.as_ref().is_some_and(|value| self.expression(value))
            }
            // What a closure captures.
            Stmt::Share(variables) => variables.iter().any(|(variable, _)| variable.name == self.0),
            _ => true,
        }
    }

    fn expression(&self, expression: &Expr) -> bool {
        match expression {
            Expr::Variable(variable, ..) => {
                let (_, name, ..) = &**variable;
                name == self.0
            }
            Expr::DynamicConstant(..)
            | Expr::BoolConstant(..)
            | Expr::IntegerConstant(..)
            | Expr::FloatConstant(..)
            | Expr::CharConstant(..)
            | Expr::StringConstant(..)
            | Expr::Unit(_)
            | Expr::ThisPtr(_)
            | Expr::Property(..) => false,
            Expr::InterpolatedString(parts, _) | Expr::Array(parts, _) => self.any(parts),
            Expr::And(parts, _) | Expr::Or(parts, _) | Expr::Coalesce(parts, _) => self.any(parts),
            Expr::Map(map, _) => {
                let (fields, _) = &**map;
                fields.iter().any(|(_, value)| self.expression(value))
            }
            Expr::FnCall(call, _) | Expr::MethodCall(call, _) => self.call(call),
            Expr::Dot(pair, ..) | Expr::Index(pair, ..) => self.pair(pair),
            Expr::Stmt(block) => self.block(block),
            _ => true,
        }
    }
}
