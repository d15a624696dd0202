//! The names of the library, and the modules that hold them.

use std::sync::LazyLock;

use ruff_python_ast::{self as ast, Stmt};

use crate::ir::Constant;
use crate::routine::Class;

/// Names of the library, with blanks between them. A name that is no built-in, but is spelt as one,
/// has its module before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Names(&'static str);

impl Names {
    /// Each name as it is spelt, and as the library knows it.
    pub fn iter(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.0.split(' ').map(|name| (name.rsplit('.').next().unwrap_or(name), name))
    }

    pub fn find(self, spelling: &str) -> Option<&'static str> {
        self.iter().find(|member| member.0 == spelling).map(|member| member.1)
    }

    pub fn has(self, spelling: &str) -> bool {
        self.find(spelling).is_some()
    }
}

pub(super) const BUILTINS: Names = Names(
    "abs all any bin bool chr dict divmod enumerate filter float format frozenset hex int \
     isinstance iter len list map max min next oct ord pow print range repr reversed round set \
     sorted str sum tuple type zip",
);

pub(super) const MODULES: [(&str, Names); 11] = [
    ("grundy", Names("divisors is_prime prime_factors primes")),
    (
        "math",
        Names(
            "atan atan2 cbrt ceil comb copysign cos degrees dist e exp fabs factorial floor fmod fsum gcd hypot \
             inf isclose isfinite isinf isnan isqrt lcm log log10 log2 perm pi math.pow prod radians sin sqrt \
             tan tau trunc",
        ),
    ),
    (
        "itertools",
        Names(
            "accumulate batched chain combinations combinations_with_replacement compress count \
             cycle dropwhile filterfalse groupby islice pairwise permutations product repeat \
             starmap takewhile tee zip_longest",
        ),
    ),
    ("functools", Names("cache lru_cache partial reduce")),
    (
        "operator",
        Names(
            "abs add and_ concat contains countOf delitem eq floordiv ge getitem gt iadd iand imul indexOf \
             inv invert ior is_ is_not isub itemgetter ixor le lshift lt mod mul ne neg not_ or_ pos pow \
             rshift setitem sub truediv truth xor",
        ),
    ),
    ("collections", Names("Counter defaultdict deque")),
    ("bisect", Names("bisect bisect_left bisect_right insort insort_left insort_right")),
    ("heapq", Names("heapify heappop heappush heappushpop heapreplace nlargest nsmallest")),
    ("copy", Names("copy deepcopy")),
    ("string", Names("ascii_lowercase ascii_uppercase digits")),
    ("sys", Names("maxsize setrecursionlimit")),
];

/// The methods that change their object.
pub(super) const CHANGERS: Names = Names(
    "add append appendleft clear difference_update discard extend extendleft insert \
     intersection_update pop popitem popleft remove reverse rotate setdefault sort subtract \
     symmetric_difference_update update __setitem__ __delitem__",
);

/// The functions of the library that change their first argument.
pub(super) const CHANGING_FUNCTIONS: Names = Names(
    "delitem heapify heappop heappush heappushpop heapreplace iadd iand imul insort insort_left \
     insort_right ior isub ixor setitem",
);

pub(super) fn is_changer(name: &str) -> bool {
    CHANGERS.has(name) || CHANGING_FUNCTIONS.has(name)
}

pub(super) fn module(name: &str) -> Option<Names> {
    MODULES.into_iter().find(|module| module.0 == name).map(|module| module.1)
}

/// Python's other built-ins that people reach for, and what to write instead.
pub(super) const MISSING: [(Names, &str); 3] = [
    (
        Names("input open exec eval exit quit globals __import__"),
        "rules have no input or output; the position and the upper-case parameters are all they get",
    ),
    (Names("complex"), "write a point as a tuple"),
    (
        Names("bytes bytearray hash id slice callable getattr"),
        "see docs/rules.md for the built-ins",
    ),
];

pub(super) fn constant(name: &str) -> Option<Constant> {
    let float = |number: f64| Constant::Float(number.to_bits());
    Some(match name {
        "e" => float(std::f64::consts::E),
        "pi" => float(std::f64::consts::PI),
        "tau" => float(std::f64::consts::TAU),
        "inf" => float(f64::INFINITY),
        "maxsize" => Constant::Int(i64::MAX),
        "ascii_lowercase" => Constant::Text(('a'..='z').collect()),
        "ascii_uppercase" => Constant::Text(('A'..='Z').collect()),
        "digits" => Constant::Text(('0'..='9').collect()),
        _ => return None,
    })
}

pub(super) fn class(name: &str) -> Option<Class> {
    Some(match name {
        "int" => Class::Int,
        "bool" => Class::Bool,
        "float" => Class::Float,
        "str" => Class::Str,
        "tuple" => Class::Tuple,
        "list" => Class::List,
        "set" => Class::Set,
        "frozenset" => Class::FrozenSet,
        "dict" => Class::Dict,
        "Counter" => Class::Counter,
        "defaultdict" => Class::DefaultDict,
        "deque" => Class::Deque,
        "range" => Class::Range,
        _ => return None,
    })
}

pub(super) fn is_in_prelude(name: &str) -> bool {
    // Built-ins are asked about in nearly every file, which need not pay for parsing the prelude.
    (!BUILTINS.has(name) || ["hex", "oct"].contains(&name))
        && prelude().any(|def| &def.name == name)
}

/// The functions that are written in Python.
pub(super) fn prelude() -> impl Iterator<Item = &'static ast::StmtFunctionDef> {
    static PRELUDE: LazyLock<ast::ModModule> = LazyLock::new(|| {
        let parsed = ruff_python_parser::parse_module(include_str!("prelude.py"));
        parsed.expect("the prelude is valid Python").into_syntax()
    });
    PRELUDE.body.iter().filter_map(Stmt::as_function_def_stmt)
}
