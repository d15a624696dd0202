//! Finds the objects that a statement may change, by linking variables wherever an object may pass
//! from one to the other.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Operator, Stmt};

use super::{IMMUTABLE, Links, Need, Variable, is_among};
use crate::lower::library::{self, BUILTINS, CHANGERS, CHANGING_FUNCTIONS};
use crate::lower::survey::{is_main_guard, may_change_in_place, name_called, name_of};

/// The built-ins that give a new container.
const COPIERS: &str = "Counter deepcopy defaultdict deque dict list set sorted tuple";

/// Stands for the arguments of all calls whose function we cannot tell.
const UNTRACED: Variable = (None, "");

impl<'a> Links<'a> {
    fn variable(&self, name: &'a str) -> Variable<'a> {
        ((!self.globals.contains(name)).then_some(self.index), name)
    }

    fn is_flat_name(&self, value: &'a Expr) -> bool {
        name_of(value).is_some_and(|name| self.flat.contains(name) && self.globals.contains(name))
    }

    /// Adds the variables whose changeable objects the value may be, or hold. A function stands for
    /// what it returns.
    fn gather(&self, value: &'a Expr, found: &mut Vec<Variable<'a>>) {
        let parts: Vec<&Expr> = match value {
            Expr::Name(name) => return found.push(self.variable(name.id.as_str())),
            Expr::Subscript(item) if self.is_flat_name(&item.value) => vec![],
            Expr::Subscript(ast::ExprSubscript { value, .. })
            | Expr::Attribute(ast::ExprAttribute { value, .. })
            | Expr::Starred(ast::ExprStarred { value, .. })
            | Expr::Named(ast::ExprNamed { value, .. })
            | Expr::DictComp(ast::ExprDictComp { value, .. })
            | Expr::Lambda(ast::ExprLambda { body: value, .. })
            | Expr::ListComp(ast::ExprListComp { elt: value, .. })
            | Expr::Generator(ast::ExprGenerator { elt: value, .. }) => vec![value],
            Expr::List(ast::ExprList { elts: items, .. })
            | Expr::Tuple(ast::ExprTuple { elts: items, .. })
            | Expr::BoolOp(ast::ExprBoolOp { values: items, .. }) => items.iter().collect(),
            Expr::Dict(dict) => dict.iter_values().collect(),
            Expr::If(choice) => vec![&choice.body, &choice.orelse],
            Expr::BinOp(binary)
                if matches!(binary.op, Operator::Add | Operator::Mult | Operator::BitOr) =>
            {
                vec![&binary.left, &binary.right]
            }
            Expr::Call(call) => match name_of(&call.func) {
                Some(name) if self.functions.contains_key(name) => vec![&call.func],
                Some(name) if is_among(name, IMMUTABLE) => vec![],
                Some(name) if BUILTINS.has(name) => arguments(call).collect(),
                _ => arguments(call).chain([&*call.func]).collect(),
            },
            _ => vec![],
        };
        parts.into_iter().for_each(|part| self.gather(part, found));
    }

    fn sources(&self, value: &'a Expr) -> Vec<Variable<'a>> {
        let mut found = Vec::new();
        self.gather(value, &mut found);
        found.retain(|&(owner, name)| owner.is_some() || !self.immutable.contains(name));
        found
    }

    /// The needs that a change of the value's own object goes against.
    fn object(&self, value: &'a Expr) -> Vec<Need<'a>> {
        match value {
            Expr::Name(name) => vec![Need::Object(self.variable(name.id.as_str()))],
            Expr::List(_) | Expr::Dict(_) | Expr::Tuple(_) | Expr::BinOp(_) => vec![],
            Expr::ListComp(_) | Expr::DictComp(_) => vec![],
            Expr::Subscript(part) if part.slice.is_slice_expr() => vec![],
            _ if name_called(value).is_some_and(|name| is_among(name, COPIERS)) => vec![],
            _ => self.parts(value),
        }
    }

    /// The needs that a change of anything in the value goes against.
    fn parts(&self, value: &'a Expr) -> Vec<Need<'a>> {
        self.sources(value).into_iter().map(Need::Contents).collect()
    }

    fn change(&mut self, needs: Vec<Need<'a>>) {
        for need in needs {
            self.link(need, Need::Code(self.index));
            self.link_if_run(need);
        }
    }

    /// Decorators, defaults and the body of a class run where they stand, with no call.
    fn link_if_run(&mut self, need: Need<'a>) {
        if self.function.is_none() {
            self.link(need, Need::Statement(self.index));
        }
    }

    fn is_foreign(&self, (owner, name): Variable) -> bool {
        let is_ours = || {
            self.bound.contains(name)
                || self.imported.contains_key(name)
                || BUILTINS.has(name)
                || library::MISSING.iter().any(|missing| missing.0.has(name))
                || library::MODULES.iter().any(|module| module.1.has(name))
        };
        self.foreign.contains(name) || self.foreign.contains("*") && owner.is_none() && !is_ours()
    }

    fn store(&mut self, container: Variable<'a>, value: &'a Expr) {
        for source in self.sources(value) {
            self.link(Need::Contents(source), Need::Contents(container));
        }
    }

    /// The variable becomes the value, or if `is_part` one of its items.
    fn bind(&mut self, variable: Variable<'a>, value: &'a Expr, is_part: bool) {
        if is_part && self.is_flat_name(value) {
            return;
        }
        self.store(variable, value);
        let objects = if is_part { self.parts(value) } else { self.object(value) };
        for need in objects {
            self.link(need, Need::Object(variable));
            // What is stored through this variable can be reached through the other.
            if let Need::Object(other) | Need::Contents(other) = need {
                self.link(Need::Contents(variable), Need::Contents(other));
            }
        }
    }

    fn assign(&mut self, target: &'a Expr, value: &'a Expr, is_part: bool) {
        match target {
            Expr::Name(name) => self.bind(self.variable(name.id.as_str()), value, is_part),
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
                elts.iter().for_each(|item| self.assign(item, value, true));
            }
            Expr::Starred(star) => self.assign(&star.value, value, true),
            _ => {
                self.sources(target).into_iter().for_each(|container| self.store(container, value))
            }
        }
    }

    fn call(&mut self, call: &'a ast::ExprCall) {
        let (name, receiver) = (self.library_name(&call.func), call.func.as_attribute_expr());
        if let ("next", Some(Expr::Name(iterator))) = (name, call.arguments.args.first())
            && self.globals.contains(iterator.id.as_str())
        {
            self.change(vec![Need::Name(iterator.id.as_str())]);
        }
        if let Some(defs) = self.functions.get(name).filter(|_| receiver.is_none()).cloned() {
            for (index, def) in defs {
                let has_star = call.arguments.args.iter().any(Expr::is_starred_expr);
                for (place, parameter) in def.parameters.iter().enumerate() {
                    let variable = (Some(index), parameter.name().as_str());
                    if has_star || parameter.is_variadic() {
                        arguments(call).for_each(|argument| {
                            self.bind(variable, argument, true);
                            self.bind(variable, argument, false);
                        });
                    } else if let Some(argument) =
                        call.arguments.find_argument_value(variable.1, place)
                    {
                        self.bind(variable, argument, false);
                    }
                }
            }
        } else if self.sources(&call.func).first().is_some_and(|&root| self.is_foreign(root)) {
            arguments(call).for_each(|argument| self.change(self.object(argument)));
        } else if library::is_changer(name) {
            let is_function = |receiver: &&'a Expr| {
                let name = self.library_name(receiver);
                library::module(name).is_some() || library::class(name).is_some()
            };
            let receiver =
                receiver.map(|method| &*method.value).filter(|receiver| !is_function(receiver));
            if let Some(changed) = receiver.or(call.arguments.args.first()) {
                self.change(self.object(changed));
                for container in self.sources(changed) {
                    arguments(call).for_each(|argument| self.store(container, argument));
                }
            }
        } else if receiver.is_some() || !BUILTINS.has(name) || ["map", "filter"].contains(&name) {
            let receiver = receiver.map(|method| &*method.value);
            arguments(call).chain(receiver).for_each(|argument| self.store(UNTRACED, argument));
        }
    }

    /// A function that is passed on may be called anywhere: on its own object, or on any other.
    fn pass_on(&mut self, function: &'a Expr) {
        let defs = name_of(function).and_then(|name| self.functions.get(name)).cloned();
        for (index, def) in defs.into_iter().flatten() {
            self.leave_untraced(index, &def.parameters);
        }
        let name = self.library_name(function);
        if let Expr::Attribute(method) = function
            && CHANGERS.has(name)
        {
            self.change(self.object(&method.value));
        } else if !CHANGING_FUNCTIONS.has(name) {
            return;
        }
        self.change(vec![Need::Contents(UNTRACED)]);
    }

    /// The innermost function returns or yields the value. A method's goes to its class.
    fn give(&mut self, value: &'a Expr) {
        let owners: Vec<_> = self.function.into_iter().chain(self.class).collect();
        owners.into_iter().for_each(|owner| self.store(self.variable(owner), value));
    }

    /// The parameters of a function that is not only called by its name may be anything untraced.
    fn leave_untraced(&mut self, owner: usize, parameters: &'a ast::Parameters) {
        for parameter in parameters {
            let variable = (Some(owner), parameter.name().as_str());
            self.link(Need::Contents(UNTRACED), Need::Object(variable));
            self.link(Need::Contents(UNTRACED), Need::Contents(variable));
        }
    }
}

fn arguments(call: &ast::ExprCall) -> impl Iterator<Item = &Expr> {
    call.arguments.args.iter().chain(call.arguments.keywords.iter().map(|keyword| &keyword.value))
}

impl<'a> Visitor<'a> for Links<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        let outer = self.function;
        match statement {
            _ if is_main_guard(statement) => return,
            Stmt::FunctionDef(def) => {
                def.decorator_list.iter().for_each(|decorator| self.visit_decorator(decorator));
                let defaults = def.parameters.iter().filter_map(|parameter| parameter.default());
                defaults.for_each(|default| self.visit_expr(default));
                self.function = Some(def.name.as_str());
                let mut known = self.functions.get(def.name.as_str()).into_iter().flatten();
                if !known.any(|known| std::ptr::eq(known.1, def)) {
                    self.leave_untraced(self.index, &def.parameters);
                }
                for parameter in def.parameters.iter_non_variadic_params() {
                    let variable = self.variable(parameter.name());
                    parameter.default().inspect(|default| self.bind(variable, default, false));
                    // The name may also stand for a variable of the module, elsewhere in the statement.
                    let own = (Some(self.index), variable.1);
                    self.link(Need::Object(own), Need::Object(variable));
                    self.link(Need::Contents(own), Need::Contents(variable));
                }
            }
            Stmt::Assign(assign) => {
                assign.targets.iter().for_each(|target| self.assign(target, &assign.value, false));
            }
            Stmt::AnnAssign(ast::StmtAnnAssign { target, value: Some(value), .. }) => {
                self.assign(target, value, false);
            }
            Stmt::AugAssign(assign) if may_change_in_place(assign) => {
                self.change(self.object(&assign.target));
                self.sources(&assign.target)
                    .into_iter()
                    .for_each(|to| self.store(to, &assign.value));
            }
            // Reading an item for nothing can only be meant to add it to a `defaultdict`.
            Stmt::Expr(bare) if let Expr::Subscript(item) = &*bare.value => {
                self.change(self.object(&item.value));
            }
            Stmt::For(repeat) => self.assign(&repeat.target, &repeat.iter, true),
            Stmt::Return(ast::StmtReturn { value: Some(value), .. }) => self.give(value),
            _ => {}
        }
        visitor::walk_stmt(self, statement);
        self.function = outer;
    }

    fn visit_comprehension(&mut self, clause: &'a ast::Comprehension) {
        self.assign(&clause.target, &clause.iter, true);
        visitor::walk_comprehension(self, clause);
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        name_of(expr).inspect(|&name| self.link_if_run(Need::Calls(name)));
        match expr {
            Expr::Subscript(ast::ExprSubscript { value, ctx, .. })
            | Expr::Attribute(ast::ExprAttribute { value, ctx, .. })
                if !ctx.is_load() =>
            {
                self.change(self.object(value));
            }
            Expr::Name(_) | Expr::Attribute(_)
                if !self.callee.is_some_and(|callee| std::ptr::eq(callee, expr)) =>
            {
                self.pass_on(expr);
            }
            Expr::Named(named) => self.assign(&named.target, &named.value, false),
            Expr::Yield(ast::ExprYield { value: Some(value), .. })
            | Expr::YieldFrom(ast::ExprYieldFrom { value, .. }) => self.give(value),
            Expr::Lambda(ast::ExprLambda { parameters: Some(parameters), .. }) => {
                self.leave_untraced(self.index, parameters);
            }
            Expr::Call(call) => {
                self.call(call);
                self.callee = Some(&call.func);
            }
            _ => {}
        }
        visitor::walk_expr(self, expr);
    }
}
