//! Values as text: `repr`, `str` and `print`.

use std::io::Write;
use std::sync::atomic::Ordering;

use itertools::Itertools;

use super::characters::is_printable;
use super::dict::Missing;
use super::gauge::Gauge;
use super::heap::Sequence;
use super::value::Value;
use super::{Machine, float};
use crate::fault::{Fallible, Fault};

/// The most bytes of one value's text. This also bounds the depth of the recursion.
const LONGEST: usize = 1000;
/// Rules run for every position, so their `print`s would bury the answer.
const MOST_PRINTS: usize = 100;

impl Value {
    /// As Python prints it, cut short for a message.
    pub(crate) fn brief(&self) -> String {
        self.cut_at(60)
    }

    fn cut_at(&self, limit: usize) -> String {
        let mut text = String::new();
        if self.write(&mut text, limit, &mut true).is_none() {
            text.truncate(text.floor_char_boundary(limit));
            text += "...";
        }
        text
    }

    pub(super) fn repr(&self, gauge: &mut Gauge) -> Fallible<String> {
        let (mut text, mut is_exact) = (String::new(), true);
        self.write(&mut text, LONGEST, &mut is_exact).ok_or_else(|| {
            Fault::unsupported("str() of so long a value", "join its items with str.join")
        })?;
        if !is_exact {
            let help = "write dict(...) or list(...) around it";
            return Err(Fault::unsupported("str() of a defaultdict or an iterator", help));
        }
        gauge.reserve(text.len()).map(|()| text)
    }

    pub(super) fn str(&self, gauge: &mut Gauge) -> Fallible<String> {
        if let Self::Text(_) = self { self.string(gauge) } else { self.repr(gauge) }
    }

    /// Gives up once the text is longer than `limit`. Not exact where CPython names a function.
    fn write(&self, text: &mut String, limit: usize, is_exact: &mut bool) -> Option<()> {
        *is_exact &= match self {
            Self::Dict(dict) => matches!(dict.missing, Missing::Error | Missing::Zero),
            _ => !matches!(self, Self::Iterator(_)),
        };
        let mut enclose = |open: &str, items: &Sequence, close: &str| {
            *text += open;
            for (index, item) in items.items().iter().enumerate() {
                let is_value = matches!(self, Self::Dict(_)) && index % 2 == 1;
                *text += if is_value { ": " } else { &", "[..2 * index.min(1)] };
                (text.len() <= limit).then(|| item.write(text, limit, is_exact))??;
            }
            *text += close;
            Some(())
        };
        match self {
            Self::Tuple(items) => enclose("(", items, if items.len() == 1 { ",)" } else { ")" })?,
            Self::List(items) => enclose("[", items, "]")?,
            Self::Set(set) => match (set.is_frozenset, set.len()) {
                (true, 0) => *text += "frozenset()",
                (false, 0) => *text += "set()",
                (true, _) => enclose("frozenset({", &set.items(), "})")?,
                (false, _) => enclose("{", &set.items(), "}")?,
            },
            Self::Dict(dict) => {
                let mut entries = dict.entries().collect_vec();
                if dict.is_counter() {
                    entries.sort_by_key(|(_, count)| std::cmp::Reverse(count.as_int()));
                }
                let items = Sequence::of(entries.into_iter().flat_map(<[Self; 2]>::from));
                match dict.missing {
                    Missing::Error => enclose("{", &items, "}")?,
                    Missing::Zero if dict.len() == 0 => *text += "Counter()",
                    Missing::Zero => enclose("Counter({", &items, "})")?,
                    _ => enclose("defaultdict({", &items, "})")?,
                }
            }
            Self::View(view) => {
                enclose(&format!("dict_{}([", view.method.signature().name), &view.items(), "])")?
            }
            Self::Deque(deque) => {
                let close = deque.most.map_or("])".into(), |most| format!("], maxlen={most})"));
                enclose("deque([", &deque.items(), &close)?
            }
            Self::Int(value) => *text += &value.to_string(),
            Self::Float(value) => *text += &float::show(*value),
            Self::Bool(value) => *text += if *value != 0 { "True" } else { "False" },
            Self::None | Self::Unbound => *text += "None",
            Self::Text(items) => {
                *text += &quote(&items.items().iter().map(Self::character).collect::<String>())
            }
            Self::Range(range) if range.step == 1 => {
                *text += &format!("range({}, {})", range.start, range.stop)
            }
            Self::Range(range) => {
                *text += &format!("range({}, {}, {})", range.start, range.stop, range.step)
            }
            Self::Iterator(_) => *text += "<iterator>",
            Self::Copies(_) => *text += "...",
        }
        (text.len() <= limit).then_some(())
    }
}

fn quote(text: &str) -> String {
    let mark = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    let escape = |c: char| match (c, u32::from(c)) {
        ('\\' | '\n' | '\r' | '\t', _) => c.escape_default().to_string(),
        _ if c == mark => format!("\\{c}"),
        _ if is_printable(c) => c.to_string(),
        (_, code @ ..0x100) => format!("\\x{code:02x}"),
        (_, code @ ..0x10000) => format!("\\u{code:04x}"),
        (_, code) => format!("\\U{code:08x}"),
    };
    format!("{mark}{}{mark}", text.chars().map(escape).join(""))
}

impl Machine<'_> {
    pub(super) fn print(&mut self, items: &Value, between: &Value, end: &Value) -> Fallible<()> {
        let prints = &self.code.prints;
        if prints.load(Ordering::Relaxed) > MOST_PRINTS {
            return Ok(());
        }
        let mut text = if prints.fetch_add(1, Ordering::Relaxed) < MOST_PRINTS {
            let items = self.collect(items)?;
            let mut shown = |value: &Value, for_none: &str| match value {
                Value::None => Ok(for_none.into()),
                Value::Text(_) => value.string(&mut self.gauge),
                _ => Ok(value.cut_at(LONGEST)),
            };
            let items: Vec<String> =
                items.items().iter().take(LONGEST).map(|item| shown(item, "None")).try_collect()?;
            items.join(&shown(between, " ")?) + &shown(end, "\n")?
        } else {
            let name = self.code.source.name();
            format!("note: {name} has printed {MOST_PRINTS} times, and the rest is left out\n")
        };
        if text.len() > 10 * LONGEST {
            text.replace_range(text.floor_char_boundary(10 * LONGEST).., "...\n");
        }
        // The answer does not depend on whether anybody reads this.
        _ = std::io::stderr().write_all(text.as_bytes());
        Ok(())
    }
}
