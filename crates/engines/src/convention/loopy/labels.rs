//! Retrograde labelling of one region: a set of positions that can all reach each other.
//!
//! Round m finds the positions of value m, after Fraenkel and Yesha. A position is *covered* once
//! it has an option of value m. One that is not gets the value m as soon as all its options without
//! a smaller value are covered, since a move to those can be undone. One that ends the round
//! neither labelled nor covered has no finite value. Each round is linear in the moves, and round
//! 0 is the classic analysis into win, lose and draw.

use grundy_core::{Budget, Control, Convention, Error, Lease, Meter, Result, message};

use super::graph::Graph;
use super::sources::{Form, Sources, is_dense};
use crate::convention::intern::{Lists, pad};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Label {
    /// The position is in the region being labelled, at this place.
    Member(u32),
    /// `rank` bounds how often the opponent can move away and be brought back within the region.
    Finite { value: u32, rank: u32 },
    /// The id of the list of its options' finite values.
    Infinite(u32),
}

/// A position of the region being labelled.
#[derive(Clone, Copy, Default)]
struct Member {
    /// Its value and rank, once it has them.
    finite: Option<(u32, u32)>,
    is_infinite: bool,
    /// Its options in the region that have no finite value yet.
    unlabelled: u32,
    /// Of those, the ones not covered in this round.
    uncovered: u32,
    /// The last round in which it was covered.
    covered: Option<u32>,
}

/// Working space, kept from one region to the next.
#[derive(Default)]
struct Region {
    members: Vec<Member>,
    /// The members that the one in hand can move to.
    targets: Vec<u32>,
    /// The value of each finite option outside the region, and whose option it is; descending.
    exits: Vec<(u32, u32)>,
    /// The members that may still get a finite value.
    candidates: Vec<u32>,
    /// Members that have just been covered, each with the rank of the option that covers it.
    queue: Vec<(u32, u32)>,
}

pub(super) struct Labels {
    pub labels: Vec<Label>,
    /// For each node, the first node of its region.
    pub regions: Vec<u32>,
    pub option_values: Lists,
    region: Region,
    sources: Sources,
    /// A test holds the matrix to the lists by turning this off.
    may_use_matrix: bool,
    lease: Lease,
}

impl Labels {
    pub fn new(budget: &Budget) -> Self {
        let (option_values, lease) = (Lists::new(budget), budget.empty_lease());
        Self {
            labels: Vec::new(),
            regions: Vec::new(),
            option_values,
            region: Region::default(),
            sources: Sources::default(),
            may_use_matrix: true,
            lease,
        }
    }

    /// Labels `nodes`, all of whose options lie among them or are labelled already.
    pub fn label(&mut self, graph: &Graph, nodes: &[u32], meter: &mut Meter<'_>) -> Result<()> {
        pad(&mut self.lease, &mut self.labels, graph.positions.len(), Label::Member(0))?;
        pad(&mut self.lease, &mut self.regions, graph.positions.len(), 0)?;
        for (place, &node) in (0..).zip(nodes) {
            self.labels[node as usize] = Label::Member(place);
            self.regions[node as usize] = nodes[0];
        }
        let mut region = std::mem::take(&mut self.region);
        self.turn_round(&mut region, graph, nodes, meter)?;
        region.exits.sort_unstable_by(|a, b| b.cmp(a));
        let mut value = 0;
        while !region.candidates.is_empty() {
            let can_return =
                |place: u32| self.exits_return_to(value, graph.options(nodes[place as usize]));
            region.round(value, &self.sources, &can_return, meter)?;
            value += 1;
        }
        self.record(&region.members, graph, nodes)?;
        self.region = region;
        Ok(())
    }

    /// Finds the sources and the exits of the region.
    fn turn_round(
        &mut self,
        region: &mut Region,
        graph: &Graph,
        nodes: &[u32],
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        // How many of the moves stay in the region is known only after a survey.
        let most = nodes.iter().map(|&node| graph.parts(node).len()).sum();
        if self.may_use_matrix
            && is_dense(nodes.len(), most)
            && is_dense(nodes.len(), self.survey(Form::Matrix, region, graph, nodes, meter)?)
        {
            return Ok(());
        }
        self.survey(Form::Lists, region, graph, nodes, meter)?;
        self.sources.lay_out(&mut self.lease)?;
        for (place, &node) in (0..).zip(nodes) {
            meter.spend(1 + graph.parts(node).len() / 4)?;
            self.sort_options(graph, node, &mut region.targets, |_| {})?;
            self.sources.fill(place, &region.targets);
        }
        Ok(())
    }

    /// Sorts the moves of `nodes` into those that leave the region and those that stay, which it counts.
    fn survey(
        &mut self,
        form: Form,
        region: &mut Region,
        graph: &Graph,
        nodes: &[u32],
        meter: &mut Meter<'_>,
    ) -> Result<usize> {
        region.reset(nodes.len(), &mut self.lease)?;
        self.sources.reset(form, nodes.len(), &mut self.lease)?;
        let Region { members, targets, exits, .. } = region;
        for (place, &node) in (0..).zip(nodes) {
            let most = graph.parts(node).len();
            meter.spend(1 + most / 4)?;
            targets.clear();
            self.lease.reserve(targets, most)?;
            self.lease.reserve(exits, most)?;
            self.sort_options(graph, node, targets, |value| exits.push((value, place)))?;
            members[place as usize].unlabelled = self.sources.add(place, targets);
        }
        Ok(members.iter().map(|member| member.unlabelled as usize).sum())
    }

    /// Makes `targets` the members that `node` can move to, and visits its options' finite values.
    fn sort_options(
        &self,
        graph: &Graph,
        node: u32,
        targets: &mut Vec<u32>,
        mut visit: impl FnMut(u32),
    ) -> Result<()> {
        let ((steps, sums), labels) = (graph.steps_and_sums(node), &self.labels[..]);
        targets.resize(steps.len(), 0);
        let (room, mut count) = (&mut targets[..], 0);
        for &step in steps {
            match labels[step as usize] {
                Label::Member(place) => (room[count], count) = (place, count + 1),
                Label::Finite { value, .. } => visit(value),
                Label::Infinite(_) => {}
            }
        }
        targets.truncate(count);
        for parts in sums {
            if parts.iter().any(|&part| matches!(labels[part as usize], Label::Member(_))) {
                return Err(endless_split(graph, node));
            }
            self.finite_value(parts).into_iter().for_each(&mut visit);
        }
        Ok(())
    }

    fn record(&mut self, members: &[Member], graph: &Graph, nodes: &[u32]) -> Result<()> {
        for (&node, member) in nodes.iter().zip(members) {
            if let Some((value, rank)) = member.finite {
                self.labels[node as usize] = Label::Finite { value, rank };
            }
        }
        for (&node, _) in nodes.iter().zip(members).filter(|(_, member)| member.is_infinite) {
            let mut values = Vec::new();
            let (steps, sums) = graph.steps_and_sums(node);
            values.extend(steps.iter().filter_map(|&step| self.finite_value(&[step])));
            values.extend(sums.filter_map(|parts| self.finite_value(parts)));
            values.sort_unstable();
            values.dedup();
            self.labels[node as usize] = Label::Infinite(self.option_values.intern(&values)?);
        }
        Ok(())
    }

    #[inline]
    fn finite_value(&self, parts: &[u32]) -> Option<u32> {
        parts.iter().try_fold(0, |sum, &part| match self.labels[part as usize] {
            Label::Finite { value, .. } => Some(sum ^ value),
            _ => None,
        })
    }

    /// Whether each infinite option outside the region has an option of `value`.
    fn exits_return_to<'a>(
        &self,
        value: u32,
        mut options: impl Iterator<Item = &'a [u32]>,
    ) -> bool {
        options.all(|parts| {
            let (mut wanted, mut infinite) = (value, None);
            for &part in parts {
                match self.labels[part as usize] {
                    Label::Finite { value, .. } => wanted ^= value,
                    Label::Infinite(_) if infinite.is_some() => return false,
                    Label::Infinite(list) => infinite = Some(self.option_values.get(list)),
                    Label::Member(_) => {}
                }
            }
            infinite.is_none_or(|values| values.binary_search(&wanted).is_ok())
        })
    }
}

impl Region {
    fn reset(&mut self, size: usize, lease: &mut Lease) -> Result<()> {
        self.members.clear();
        self.exits.clear();
        self.candidates.clear();
        self.queue.clear();
        pad(lease, &mut self.members, size, Member::default())?;
        lease.reserve(&mut self.queue, size)?;
        lease.reserve(&mut self.candidates, size)?;
        self.candidates.extend(0..size as u32);
        Ok(())
    }

    fn round(
        &mut self,
        value: u32,
        sources: &Sources,
        can_return: &dyn Fn(u32) -> bool,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        meter.spend(self.candidates.len())?;
        self.queue.clear();
        while let Some((_, place)) = self.exits.pop_if(|exit| exit.0 == value) {
            self.cover(place, value, 0);
        }
        for &place in &self.candidates {
            let member = &mut self.members[place as usize];
            member.uncovered = member.unlabelled;
        }
        for index in 0..self.candidates.len() {
            self.try_label(self.candidates[index], (value, 0), sources, can_return);
        }
        let mut next = 0;
        while let Some(&(covered, rank)) = self.queue.get(next) {
            let count = sources.each(covered, |source| {
                let member = &mut self.members[source as usize];
                if member.is_candidate() {
                    member.uncovered -= 1;
                    if member.uncovered == 0 {
                        self.try_label(source, (value, rank + 1), sources, can_return);
                    }
                }
            });
            meter.spend(1 + count / 8)?;
            next += 1;
        }
        self.candidates.retain(|&place| {
            let member = &mut self.members[place as usize];
            member.is_infinite = member.finite.is_none() && member.covered != Some(value);
            member.is_candidate()
        });
        Ok(())
    }

    fn try_label(
        &mut self,
        place: u32,
        (value, rank): (u32, u32),
        sources: &Sources,
        can_return: &dyn Fn(u32) -> bool,
    ) {
        let member = &mut self.members[place as usize];
        if member.uncovered > 0 || member.covered == Some(value) || !can_return(place) {
            return;
        }
        member.finite = Some((value, rank));
        sources.each(place, |source| {
            self.members[source as usize].unlabelled -= 1;
            self.cover(source, value, rank);
        });
    }

    fn cover(&mut self, place: u32, value: u32, rank: u32) {
        let member = &mut self.members[place as usize];
        if member.finite.is_none() && member.covered.replace(value) != Some(value) {
            self.queue.push((place, rank));
        }
    }
}

impl Member {
    fn is_candidate(&self) -> bool {
        self.finite.is_none() && !self.is_infinite
    }
}

fn endless_split(graph: &Graph, node: u32) -> Error {
    let (game, position) = (graph.positions.ruleset.name(), graph.positions.get(node));
    Error::input(message![Control::Play(Convention::Loopy), format_args!(" cannot be combined with a split that can be repeated for ever: in {game}, a move splits {position}, and one of the parts leads back to it")])
    .help("make such a move leave one position, not a list of them")
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use grundy_core::{Position, Ruleset};
    use grundy_rules::RuleFile;

    use super::*;
    use crate::Shape;
    use crate::convention::Retrograde;

    /// A ring with chords, some of them twice, above heaps of Nim and a position that only draws.
    fn ring(random: &mut fastrand::Rng) -> String {
        let (size, chords, salt) = (random.u32(64..150), random.u32(5..45), random.u32(..1000));
        let (exits, draws) = (random.u32(1..40), random.u32(20..400));
        format!(
            "def moves(n):
    if n < 0:
        yield from range(n + 1, 0) if n > -99 else range(-99, -98)
    else:
        yield (n + 1) % {size}
        for k in range({chords} if n % 7 else 0):
            yield (n * k + k ** 3 * {salt} + n * n) % 1009 % {size}
        for k in range(1, 1 + (n * n + {salt}) % {exits}):
            yield [-k] * (1 + (k % 5 == 0))
        if (n + {salt}) % {draws} == 0:
            yield -99
"
        )
    }

    #[test]
    fn a_matrix_gives_the_values_and_ranks_that_lists_give() {
        let (mut random, budget) = (fastrand::Rng::with_seed(1), Budget::default());
        let (mut matrices, mut ranked, mut infinite) = (0, 0, 0);
        for _ in 0..60 {
            let source = ring(&mut random);
            let rules = Arc::new(RuleFile::parse("ring.py", &source, &[], &budget).unwrap());
            let ruleset: Arc<dyn Ruleset> = rules.clone();
            let [fast, plain] = [true, false].map(|may_use_matrix| {
                let mut analysis = Retrograde::new(&ruleset, &Shape::Rules(rules.clone()), &budget);
                analysis.labels.may_use_matrix = may_use_matrix;
                analysis.value(&Position::int(0)).unwrap();
                analysis.labels
            });
            assert_eq!(fast.labels, plain.labels, "{source}");
            if fast.sources.form() == Form::Matrix {
                matrices += 1;
                for label in fast.labels {
                    ranked += usize::from(matches!(label, Label::Finite { rank: 1.., .. }));
                    infinite += usize::from(matches!(label, Label::Infinite(_)));
                }
            }
        }
        assert!((10..60).contains(&matrices), "{matrices}");
        assert!(ranked > 100 && infinite > 100, "{ranked} {infinite}");
    }
}
