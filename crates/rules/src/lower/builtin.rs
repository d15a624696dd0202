//! Calls of the library.

use itertools::Itertools;
use ruff_python_ast::{self as ast, CmpOp, Expr as Syntax, Operator};

use super::arguments::{Argument, Arguments};
use super::scope::Binding;
use super::{Lowerer, library, locate};
use crate::fault::{Fallible, Fault};
use crate::ir::{BinaryOp, Builtin, CompareOp, Constant, Expr, ExprKind, Routine};
use crate::routine::{Class, Math};

/// More arguments than this are put in a list, rather than nested or repeated in the tree.
const FEW_ARGUMENTS: usize = 8;

impl<'a> Lowerer<'a> {
    pub(super) fn call_library(
        &mut self,
        name: &'static str,
        mut arguments: Arguments<'a>,
    ) -> Fallible<Expr> {
        let signature = signature(name);
        if signature.is_none() && library::is_in_prelude(name) {
            return self.call_prelude(name, arguments);
        }
        arguments.function = name.rsplit('.').next().unwrap_or(name);
        let early = match name {
            "sum" | "prod" | "Counter" | "defaultdict" | "dict" => 1,
            "min" | "max" | "gcd" | "lcm" => arguments.positional.len().min(2),
            _ => arguments.positional.len(),
        };
        let before = self.in_order(&mut arguments, early.max(1))?;
        let result = match signature {
            Some((builtin, required, optional)) => self
                .values(&mut arguments, required, optional)
                .map(|values| self.builtin(builtin, values))?,
            None => self.special(name, &mut arguments)?,
        };
        arguments.finish().map(|()| self.after_any(before, result))
    }

    /// The values of the parameters `required`, and then of those in `optional` that are given.
    fn values(
        &mut self,
        arguments: &mut Arguments<'a>,
        required: &[&str],
        optional: &[&str],
    ) -> Fallible<Vec<Expr>> {
        if arguments.has_star() && optional.is_empty() {
            let (mut before, all) =
                (Vec::new(), self.list_of(std::mem::take(&mut arguments.positional))?);
            let mut values = self.unpack(all, required.len(), false, &mut before);
            values[0] = self.after(before, values[0].clone());
            return Ok(values);
        }
        let mut given: Vec<Argument> =
            required.iter().map(|name| arguments.require(name)).collect::<Fallible<_>>()?;
        given.extend(optional.iter().map_while(|name| arguments.take(name)));
        given.into_iter().map(|argument| self.argument(argument)).collect()
    }

    /// An argument that may be left out.
    fn value_or(&mut self, argument: Option<Argument<'a>>, default: Constant) -> Fallible<Expr> {
        argument.map_or(Ok(self.constant(default)), |argument| self.argument(argument))
    }

    /// The library functions that are more than one node of the tree.
    fn special(&mut self, name: &str, arguments: &mut Arguments<'a>) -> Fallible<Expr> {
        let is_bare = arguments.positional.is_empty() && arguments.keywords.is_empty();
        match name {
            "int" if is_bare => Ok(self.int(0)),
            "bool" if is_bare => Ok(self.boolean(false)),
            "str" if is_bare => Ok(self.text("")),
            "float" if is_bare => Ok(self.constant(Constant::Float(0))),
            "int" => {
                self.values(arguments, &["x"], &["base"]).map(|it| self.routine(Routine::Int, it))
            }
            "str" => {
                self.values(arguments, &["object"], &[]).map(|it| self.routine(Routine::Str, it))
            }
            "bool" => {
                self.values(arguments, &["x"], &[]).map(|mut it| self.not(self.not(it.remove(0))))
            }
            "range" if arguments.has_star() => self.call_prelude("_range", arguments.take_all()),
            "range" => {
                let mut bounds = self.values(arguments, &["stop"], &["", ""])?;
                if bounds.len() == 1 {
                    bounds.insert(0, self.int(0));
                }
                bounds.resize(3, self.int(1));
                Ok(self.builtin(Builtin::Range, bounds))
            }
            "enumerate" => {
                let mut values = self.values(arguments, &["iterable"], &["start"])?;
                values.resize(2, self.int(0));
                Ok(self.builtin(Builtin::Enumerate, values))
            }
            "pow" => {
                let optional: &[&str] = if arguments.has_star() { &[] } else { &["mod"] };
                Ok(
                    match <[Expr; 2]>::try_from(self.values(
                        arguments,
                        &["base", "exp"],
                        optional,
                    )?) {
                        Ok([base, exponent]) => self.power(base, exponent),
                        Err(values) => self.routine(Routine::PowerModulo, values),
                    },
                )
            }
            "format" => {
                let mut values = self.values(arguments, &["value"], &[""])?;
                values.resize(2, self.text(""));
                Ok(self.routine(Routine::Format, values))
            }
            "list" | "tuple" | "set" | "frozenset" => {
                let empty = Argument::Lowered(self.node(ExprKind::List(vec![])));
                let items = arguments.take("").unwrap_or(empty);
                match name {
                    "list" => self.new_list(items),
                    "tuple" => self.new_list(items).map(|list| self.seal(list)),
                    "set" => self.eager(items).map(|items| self.routine(Routine::Set, vec![items])),
                    _ => {
                        self.eager(items).map(|items| self.routine(Routine::FrozenSet, vec![items]))
                    }
                }
            }
            "dict" | "Counter" | "defaultdict" => self.dictionary(name, arguments),
            "deque" => {
                let items = self.value_or(arguments.take("iterable"), Constant::Tuple(vec![]))?;
                let most = self.value_or(arguments.take("maxlen"), Constant::None)?;
                Ok(self.routine(Routine::Deque, vec![items, most]))
            }
            "sorted" => self
                .new_list(arguments.require("iterable")?)
                .and_then(|list| self.sort(list, arguments)),
            "any" | "all" => self.seek(arguments.require("iterable")?, name == "any"),
            "sum" | "prod" => {
                let items = arguments.require("iterable")?;
                let first =
                    self.value_or(arguments.take("start"), Constant::Int((name == "prod").into()))?;
                match name {
                    "sum" => self.fold(items, first, |a, b| binary(BinaryOp::Add, a, b)),
                    _ => self.fold(items, first, |a, b| binary(BinaryOp::Multiply, a, b)),
                }
            }
            "min" | "max" | "gcd" | "lcm" => self.variadic(name, arguments),
            "zip" if !arguments.keywords.is_empty() => {
                self.call_prelude("_zip", arguments.take_all())
            }
            "zip" | "product" => self.parallel(name, arguments),
            "map" => self.call_prelude("_map", arguments.take_all()),
            "isinstance" => {
                let value = self.argument(arguments.require("object")?)?;
                let Argument::Syntax(classes) = arguments.require("class")? else {
                    return Err(no_class());
                };
                self.is_instance(value, classes)
            }
            "is_" | "is_not" => {
                let (a, b) = (arguments.require("a")?, arguments.require("b")?);
                let (a, b) = (self.argument(a)?, self.argument(b)?);
                self.compare(if name == "is_" { CmpOp::Is } else { CmpOp::IsNot }, a, b)
            }
            "print" => {
                let items = self.list_of(std::mem::take(&mut arguments.positional))?;
                let between = self.value_or(arguments.keyword("sep"), Constant::None)?;
                let end = self.value_or(arguments.keyword("end"), Constant::None)?;
                arguments.keywords.retain(|keyword| !["file", "flush"].contains(&keyword.0));
                Ok(self.routine(Routine::Print, vec![items, between, end]))
            }
            "hypot" => self
                .list_of(std::mem::take(&mut arguments.positional))
                .map(|sides| self.routine(Routine::Math(Math::Hypot), vec![sides])),
            "setrecursionlimit" => {
                arguments.require("limit").map(|_| self.constant(Constant::None))
            }
            _ => self.math(name, arguments),
        }
    }

    fn math(&mut self, name: &str, arguments: &mut Arguments<'a>) -> Fallible<Expr> {
        if name == "round" {
            arguments
                .keyword("ndigits")
                .into_iter()
                .for_each(|digits| arguments.positional.push(digits));
        }
        let mut versions =
            Math::ALL.iter().filter(|function| function.signature().name == name).peekable();
        let first = *versions.peek().ok_or_else(|| {
            Fault::unsupported(format!("{name}() in this place"), "see docs/rules.md for its uses")
        })?;
        let fits =
            |function: &&Math| arguments.positional.len() <= function.signature().arguments.1;
        let function = *versions.find(fits).unwrap_or(first);
        let (fewest, most) = function.signature().arguments;
        let values = self.values(arguments, &["x", "y"][..fewest], &["base"][..most - fewest])?;
        Ok(self.routine(Routine::Math(function), values))
    }

    fn dictionary(&mut self, name: &str, arguments: &mut Arguments<'a>) -> Fallible<Expr> {
        let mut routine = if name == "Counter" { Routine::Counter } else { Routine::Dict };
        let mut sources = Vec::new();
        if name == "defaultdict"
            && let Some(factory) = arguments.take("")
            && !matches!(factory, Argument::Syntax(Syntax::NoneLiteral(_)))
        {
            sources.push(self.call_prelude("_calls", Arguments::new("", vec![factory]))?);
            routine = Routine::DefaultDict;
        }
        sources.extend(arguments.take("").map(|items| self.eager(items)).transpose()?);
        sources.extend(self.keywords_as_dict(arguments)?);
        Ok(self.routine(routine, sources))
    }

    /// The keyword arguments as a dictionary, if there are any.
    pub(super) fn keywords_as_dict(
        &mut self,
        arguments: &mut Arguments<'a>,
    ) -> Fallible<Option<Expr>> {
        let mut pairs = Vec::new();
        for (name, value) in std::mem::take(&mut arguments.keywords) {
            let pair = vec![self.text(name), self.argument(value)?];
            pairs.push(self.node(ExprKind::Tuple(pair)));
        }
        let has_any = !pairs.is_empty();
        Ok(has_any.then(|| self.routine(Routine::Dict, vec![self.node(ExprKind::List(pairs))])))
    }

    fn is_instance(&mut self, value: Expr, classes: &'a Syntax) -> Fallible<Expr> {
        let (mut pending, mut found) = (vec![classes], Vec::new());
        while let Some(classes) = pending.pop() {
            match classes {
                Syntax::Tuple(all) => pending.extend(all),
                Syntax::BinOp(ast::ExprBinOp { left, op: Operator::BitOr, right, .. }) => {
                    pending.extend([&**left, right])
                }
                _ => found.push(classes),
            }
        }
        self.has_class(value, found, Routine::IsInstance)
    }

    /// Whether the value passes the `test` for any of the classes.
    pub(super) fn has_class(
        &mut self,
        value: Expr,
        classes: impl IntoIterator<Item = &'a Syntax>,
        test: fn(Class) -> Routine,
    ) -> Fallible<Expr> {
        let classes: Vec<Class> = classes.into_iter().map(|it| self.class(it)).try_collect()?;
        let (is_variable, mut before) = (matches!(value.kind, ExprKind::Variable(_)), Vec::new());
        let value = if is_variable { value } else { self.keep(value, &mut before) };
        let classes = classes.into_iter().unique_by(|&class| class as u8);
        let tests = classes.map(|class| self.routine(test(class), vec![value.clone()]));
        let any = tests.reduce(|a, b| self.node(ExprKind::Or(Box::new(a), Box::new(b))));
        Ok(self.after_any(before, any.unwrap_or(self.boolean(false))))
    }

    fn class(&self, syntax: &'a Syntax) -> Fallible<Class> {
        match self.binding(syntax)? {
            Some(Binding::Library(name)) if let Some(class) = library::class(name) => Ok(class),
            _ => Err(no_class().at(self.place(locate(syntax)))),
        }
    }

    fn variadic(&mut self, name: &str, arguments: &mut Arguments<'a>) -> Fallible<Expr> {
        let combine: fn(Expr, Expr) -> ExprKind = match name {
            "min" => |a, b| ExprKind::Builtin(Builtin::Min, vec![a, b]),
            "max" => |a, b| ExprKind::Builtin(Builtin::Max, vec![a, b]),
            "gcd" => |a, b| ExprKind::Builtin(Builtin::Gcd, vec![a, b]),
            _ => |a, b| ExprKind::Builtin(Builtin::Other(Routine::Lcm), vec![a, b]),
        };
        let (has_star, count) = (arguments.has_star(), arguments.positional.len());
        if (2..=FEW_ARGUMENTS).contains(&count) && !has_star && arguments.keywords.is_empty() {
            let mut values = self.values(arguments, &[""; FEW_ARGUMENTS][..count], &[])?;
            let first = values.remove(0);
            return Ok(values.into_iter().fold(first, |a, b| self.node(combine(a, b))));
        }
        let items = match name {
            "min" | "max" if count <= 1 && !has_star => arguments.require("iterable")?,
            "min" | "max" if has_star => {
                let keywords = std::mem::take(&mut arguments.keywords);
                let items = self.call_prelude("_compared", arguments.take_all())?;
                arguments.keywords = keywords;
                Argument::Lowered(items)
            }
            _ => Argument::Lowered(self.list_of(std::mem::take(&mut arguments.positional))?),
        };
        match name {
            "min" => self.extreme(items, CompareOp::Less, arguments),
            "max" => self.extreme(items, CompareOp::Greater, arguments),
            _ => self.fold(items, self.int((name == "lcm").into()), combine),
        }
    }

    fn parallel(&mut self, name: &str, arguments: &mut Arguments<'a>) -> Fallible<Expr> {
        let all = self.list_of(std::mem::take(&mut arguments.positional))?;
        let repeat = (name == "product").then(|| arguments.keyword("repeat")).flatten();
        let times = self.value_or(repeat, Constant::Int(1))?;
        Ok(match (name, &all.kind, times.as_int()) {
            ("zip", ExprKind::List(items), _) => self.builtin(Builtin::Zip, items.clone()),
            ("zip", ..) => self.routine(Routine::ZipAll, vec![all]),
            (_, ExprKind::List(items), Some(1)) => self.builtin(Builtin::Product, items.clone()),
            (_, ExprKind::List(items), Some(times @ 2..=8))
                if items.len() == 1 && is_plain_range(&items[0]) =>
            {
                self.builtin(Builtin::Product, vec![items[0].clone(); times as usize])
            }
            _ => self.routine(Routine::ProductOfAll, vec![all, times]),
        })
    }
}

/// For a function that is one node of the tree: that, its parameters, and those it may go without.
fn signature(name: &str) -> Option<(Builtin, &'static [&'static str], &'static [&'static str])> {
    let other = Builtin::Other;
    Some(match name {
        "len" => (Builtin::Len, &["items"], &[]),
        "abs" => (Builtin::Abs, &["x"], &[]),
        "reversed" => (Builtin::Reversed, &["sequence"], &[]),
        "divmod" => (Builtin::DivMod, &["a", "b"], &[]),
        "isqrt" => (Builtin::Isqrt, &["n"], &[]),
        "is_prime" => (Builtin::IsPrime, &["n"], &[]),
        "primes" => (Builtin::Primes, &["limit"], &[]),
        "divisors" => (Builtin::Divisors, &["n"], &[]),
        "prime_factors" => (Builtin::PrimeFactors, &["n"], &[]),
        "combinations" => (Builtin::Combinations, &["iterable", "r"], &[]),
        "combinations_with_replacement" => {
            (other(Routine::CombinationsWithReplacement), &["iterable", "r"], &[])
        }
        "permutations" => (other(Routine::Permutations), &["iterable"], &["r"]),
        "comb" => (other(Routine::Comb), &["n", "k"], &[]),
        "bin" => (other(Routine::Bin), &["x"], &[]),
        "ord" => (other(Routine::Ord), &["character"], &[]),
        "chr" => (other(Routine::Chr), &["number"], &[]),
        "iter" => (other(Routine::Iter), &["iterable"], &[]),
        "next" => (other(Routine::Next), &["iterator"], &["default"]),
        "deepcopy" => (other(Routine::DeepCopy), &["x"], &[]),
        "repr" => (other(Routine::Repr), &["object"], &[]),
        _ => return None,
    })
}

fn no_class() -> Fault {
    Fault::unsupported("a test for this type", "name a type such as int, str, tuple or frozenset")
}

fn binary(op: BinaryOp, a: Expr, b: Expr) -> ExprKind {
    ExprKind::Binary(op, Box::new(a), Box::new(b))
}

fn is_plain_range(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Builtin(Builtin::Range, bounds) if bounds.iter().all(super::expression::is_repeatable))
}
