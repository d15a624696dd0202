//! Calls: what they call, and those of methods.

use grundy_notation::closest;
use ruff_python_ast::{self as ast, Expr as Syntax};
use ruff_text_size::Ranged;

use super::arguments::{Argument, Arguments};
use super::function::{Body, Definition};
use super::helper::is_constant;
use super::scope::Binding;
use super::{Lowerer, library, locate};
use crate::fault::{Fallible, Fault};
use crate::ir::{Builtin, Constant, Expr, ExprKind, Routine, StmtKind};
use crate::routine::{Math, Method};

pub(super) enum Callee<'a> {
    Helper(usize),
    Library(&'static str),
    /// The receiver, or `None` if it is the first argument, as in `int.bit_count`; and the name.
    Method(Option<&'a Syntax>, &'a str),
    Lambda(&'a ast::ExprLambda),
    /// `itemgetter(...)`.
    Getter(&'a ast::ExprCall),
    /// `partial(...)`.
    Partial(&'a ast::ExprCall),
    /// A parameter that stands for a function; see [`Binding::Passed`].
    Passed(usize),
}

impl<'a> Lowerer<'a> {
    pub(super) fn callee(&self, function: &'a Syntax) -> Fallible<Callee<'a>> {
        Ok(match (function, self.binding(function)?) {
            (_, Some(Binding::Function(index))) => Callee::Helper(index),
            (_, Some(Binding::Passed(index))) => Callee::Passed(index),
            (_, Some(Binding::Library(name))) if library::constant(name).is_none() => {
                Callee::Library(name)
            }
            (Syntax::Lambda(lambda), _) => Callee::Lambda(lambda),
            (Syntax::Attribute(ast::ExprAttribute { value, attr, .. }), None) => {
                match (self.binding(value)?, attr.as_str()) {
                    (Some(Binding::Library("chain")), "from_iterable") => {
                        Callee::Library("_from_iterable")
                    }
                    (Some(Binding::Library("dict")), "fromkeys") => Callee::Library("_fromkeys"),
                    (Some(Binding::Library(owner)), name) if library::class(owner).is_some() => {
                        Callee::Method(None, name)
                    }
                    (_, name) => Callee::Method(Some(value), name),
                }
            }
            (Syntax::Call(call), _)
                if let Some(Binding::Library("itemgetter")) = self.binding(&call.func)? =>
            {
                Callee::Getter(call)
            }
            (Syntax::Call(call), _)
                if let Some(Binding::Library("partial")) = self.binding(&call.func)? =>
            {
                Callee::Partial(call)
            }
            _ => {
                let help = "call a function by its name, and give no variable that name";
                return Err(Fault::unsupported("calling a value", help));
            }
        })
    }

    /// Whether this can only be meant as a function. An attribute is no value of ours.
    pub(super) fn is_function(&self, syntax: &'a Syntax) -> bool {
        self.callee(syntax)
            .map_or(syntax.is_attribute_expr() && self.binding(syntax).is_err(), |_| true)
    }

    /// What a parameter stands for when it is given this function.
    pub(super) fn pass(&mut self, function: &'a Syntax) -> Fallible<Binding> {
        let binding = match (function, self.binding(function)?) {
            (_, Some(known)) => return Ok(known),
            // A default is passed again by each call, and must not need a new version each time.
            _ if let Some(&known) = self.passed.get(&(self.scope, function.start())) => {
                return Ok(known);
            }
            (Syntax::Lambda(lambda), _) => Binding::Function(self.lambda(lambda)?),
            _ => {
                let definition =
                    Definition::new("", None, Body::Value(function), self.scope, self.location);
                Binding::Passed(self.add_definition(definition)?)
            }
        };
        self.passed.insert((self.scope, function.start()), binding);
        Ok(binding)
    }

    fn lambda(&mut self, lambda: &'a ast::ExprLambda) -> Fallible<usize> {
        let (parameters, body) = (lambda.parameters.as_deref(), Body::Value(&lambda.body));
        let mut defaults =
            parameters.into_iter().flatten().filter_map(|parameter| parameter.default());
        if defaults.any(|default| !is_constant(default) && !self.is_function(default)) {
            return Err(Fault::unsupported(
                "computed defaults in a lambda that is passed",
                "give it a name with `def`",
            ));
        }
        self.add_definition(Definition::new("lambda", parameters, body, self.scope, locate(lambda)))
    }

    pub(super) fn call(&mut self, call: &'a ast::ExprCall) -> Fallible<Expr> {
        self.dispatch(&call.func, Arguments::of(call)?)
    }

    pub(super) fn dispatch(
        &mut self,
        function: &'a Syntax,
        mut arguments: Arguments<'a>,
    ) -> Fallible<Expr> {
        let callee =
            self.callee(function).map_err(|fault| fault.at(self.place(locate(function))))?;
        let (before, result);
        match callee {
            Callee::Helper(index) => return self.call_helper(index, arguments),
            Callee::Lambda(lambda) => {
                return self.lambda(lambda).and_then(|index| self.call_helper(index, arguments));
            }
            Callee::Library(name) => return self.call_library(name, arguments),
            Callee::Passed(index) => {
                before = self.evaluate_all(&mut arguments)?;
                result = self.call_passed(index, arguments)?;
                return Ok(self.after_any(before, result));
            }
            Callee::Partial(partial) => {
                let mut all = Arguments { function: "partial", ..Arguments::of(partial)? };
                let Argument::Syntax(function) = all.require("function")? else {
                    return Err(all.missing("function"));
                };
                all.positional.append(&mut arguments.positional);
                all.keywords.append(&mut arguments.keywords);
                return self.within(self.location, 1, |this| this.dispatch(function, all));
            }
            Callee::Getter(getter) => {
                arguments.function = "itemgetter";
                let (mut statements, whole) =
                    (Vec::new(), self.argument(arguments.require("items")?)?);
                let whole = self.keep(whole, &mut statements);
                let mut items = Vec::new();
                for place in &getter.arguments.args {
                    let place = self.argument(Argument::Syntax(place))?;
                    items.push(self.builtin(Builtin::Index, vec![whole.clone(), place]));
                }
                before = statements;
                result = if items.len() == 1 {
                    items.remove(0)
                } else {
                    self.node(ExprKind::Tuple(items))
                };
            }
            Callee::Method(receiver, name) => {
                arguments.function = name;
                arguments.positional.splice(..0, receiver.map(Argument::Syntax));
                let early = arguments.positional.len();
                before = self.in_order(&mut arguments, early)?;
                let receiver = self.argument(arguments.require("self")?)?;
                result = self.method(name, receiver, &mut arguments)?;
            }
        }
        arguments.finish().map(|()| self.after_any(before, result))
    }

    /// Whether this is `None`, or a parameter that was passed `None` for a function.
    pub(super) fn is_none(&self, syntax: &'a Syntax) -> bool {
        syntax.is_none_literal_expr()
            || matches!(self.binding(syntax), Ok(Some(Binding::Passed(index))) if self.passed(index).is_none())
    }

    /// The function that a [`Binding::Passed`] stands for, as it was written.
    fn passed(&self, index: usize) -> Option<&'a Syntax> {
        match self.definitions[index].body {
            Body::Value(function) if !function.is_none_literal_expr() => Some(function),
            _ => None,
        }
    }

    fn call_passed(&mut self, index: usize, arguments: Arguments<'a>) -> Fallible<Expr> {
        let Some(function) = self.passed(index) else {
            return Ok(match &arguments.positional[..] {
                [Argument::Lowered(only)] if self.draft.site.is_some() => only.clone(),
                _ => self.fail("None cannot be called"),
            });
        };
        let outer = std::mem::replace(&mut self.scope, self.definitions[index].scope);
        let result = self.within(self.location, 1, |this| this.dispatch(function, arguments));
        self.scope = outer;
        result
    }

    fn method(
        &mut self,
        name: &str,
        receiver: Expr,
        arguments: &mut Arguments<'a>,
    ) -> Fallible<Expr> {
        match name {
            "bit_count" => return Ok(self.builtin(Builtin::BitCount, vec![receiver])),
            "bit_length" => return Ok(self.builtin(Builtin::BitLength, vec![receiver])),
            "is_integer" => return Ok(self.routine(Routine::Math(Math::IsInteger), vec![receiver])),
            "sort" => {
                let sort = self.sort(receiver, arguments)?;
                let sort = vec![self.stmt(StmtKind::Evaluate(sort))];
                return Ok(self.after(sort, self.constant(Constant::None)));
            }
            _ => {}
        }
        let method = Method::ALL
            .iter()
            .copied()
            .find(|method| method.signature().name == name)
            .ok_or_else(|| no_method(name))?;
        let (fewest, most) = method.signature().arguments;
        if arguments.positional.len() < fewest {
            return Err(Fault::new(format!("{name}() is given too few arguments")));
        }
        let mut values = vec![receiver];
        for argument in arguments.positional.drain(..most.min(arguments.positional.len())) {
            values.push(if method == Method::Join {
                self.eager(argument)?
            } else {
                self.argument(argument)?
            });
        }
        let keywords: &[&str] = match method {
            Method::Split | Method::RightSplit => &["sep", "maxsplit"],
            Method::MostCommon => &["n"],
            _ => &[],
        };
        for (index, keyword) in (1..).zip(keywords) {
            if let Some(value) =
                (values.len() <= index).then(|| arguments.keyword(keyword)).flatten()
            {
                values.resize(index, self.constant(Constant::None));
                values.push(self.argument(value)?);
            }
        }
        if method == Method::Update && values.len() == 1 {
            values.extend(self.keywords_as_dict(arguments)?);
        }
        Ok(self.routine(Routine::Method(method), values))
    }
}

fn no_method(name: &str) -> Fault {
    let special = ["sort", "bit_count", "bit_length", "is_integer"];
    let known = Method::ALL.iter().map(|method| method.signature().name).chain(special);
    let help = closest(name, known).map_or("see docs/rules.md for the methods".into(), |meant| {
        format!("did you mean `{meant}`?")
    });
    Fault::unsupported(format!("the method `{name}`"), help)
}
