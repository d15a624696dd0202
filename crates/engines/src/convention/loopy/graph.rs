//! Every position that play can reach, with its options, and the cycles among them.

use std::ops::Range;

use grundy_core::{Error, ErrorKind, Lease, Position, Result};

use crate::convention::intern::{between, pad};
use crate::convention::positions::{END, Positions, each_option};

/// How near a position is to a goal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    Ordinary,
    Threat,
    Goal,
}

pub(super) struct Graph {
    pub positions: Positions,
    pub standings: Vec<Standing>,
    /// The options of each node: those of one part, and then the others as a flat list. Moves that
    /// hand the opponent a goal are left out.
    options: Vec<u32>,
    bounds: Vec<usize>,
    /// How many options of each node have one part.
    step_counts: Vec<u32>,
    /// The flat options of the node in hand.
    listed: Vec<u32>,
    lease: Lease,
}

impl Graph {
    pub fn new(positions: Positions) -> Self {
        let lease = positions.budget.empty_lease();
        let [options, step_counts, listed] = Default::default();
        Self {
            positions,
            standings: Vec::new(),
            options,
            bounds: vec![0],
            step_counts,
            listed,
            lease,
        }
    }

    /// The parts of all the node's options, among which may be [`END`]s.
    pub fn parts(&self, node: u32) -> &[u32] {
        between(&self.options, &self.bounds, node)
    }

    /// The options of one part, and the parts of each other option.
    #[inline]
    pub fn steps_and_sums(&self, node: u32) -> (&[u32], impl Iterator<Item = &[u32]>) {
        let (steps, sums) = self.parts(node).split_at(self.step_counts[node as usize] as usize);
        (steps, each_option(sums))
    }

    /// The parts of each option.
    #[inline]
    pub fn options(&self, node: u32) -> impl Iterator<Item = &[u32]> {
        let (steps, sums) = self.steps_and_sums(node);
        steps.iter().map(std::slice::from_ref).chain(sums)
    }

    /// Gives the node of `position`, and the nodes that had to be added to reach every follower.
    pub fn extend(&mut self, position: &Position) -> Result<(u32, Range<u32>)> {
        let first = self.bounds.len() as u32 - 1;
        let root = self.positions.node(position.clone())?;
        self.mark_goals()?;
        while self.bounds.len() <= self.positions.len() {
            self.expand(self.bounds.len() as u32 - 1)?;
        }
        let added = first..self.positions.len() as u32;
        if self.positions.ruleset.has_goal() {
            self.drop_moves_to_threats(added.clone());
        }
        Ok((root, added))
    }

    fn expand(&mut self, node: u32) -> Result<()> {
        self.listed.clear();
        if self.standings[node as usize] != Standing::Goal {
            self.positions.push_options(node, &mut self.listed, &mut self.lease)?;
            self.mark_goals()?;
        }
        let is_goal = |&part: &u32| part != END && self.standings[part as usize] == Standing::Goal;
        if self.positions.ruleset.has_goal() && self.listed.iter().any(is_goal) {
            self.standings[node as usize] = Standing::Threat;
            self.listed.clear();
        }
        self.add_listed()
    }

    /// Makes the listed options those of the next node.
    fn add_listed(&mut self) -> Result<()> {
        self.lease.reserve(&mut self.options, self.listed.len())?;
        let (start, (pairs, odd)) = (self.options.len(), self.listed.as_chunks());
        let is_step = |&[part, end]: &[u32; 2]| (part != END) & (end == END);
        let has_sums = !odd.is_empty() || !pairs.iter().fold(true, |all, pair| all & is_step(pair));
        let options = each_option(&self.listed);
        match has_sums {
            true => self.options.extend(options.clone().filter(|it| it.len() == 1).flatten()),
            false => self.options.extend(pairs.iter().map(|pair| pair[0])),
        }
        let steps = u32::try_from(self.options.len() - start).map_err(|_| {
            Error::new(ErrorKind::Memory, "the memory for 2^32 moves of one position is not enough")
        })?;
        if has_sums {
            let sums = options.filter(|parts| parts.len() != 1);
            self.options.extend(sums.flat_map(|parts| parts.iter().chain(&[END])));
        }
        self.lease.push(&mut self.step_counts, steps)?;
        self.lease.push(&mut self.bounds, self.options.len())
    }

    fn mark_goals(&mut self) -> Result<()> {
        let Positions { ruleset, budget, .. } = &self.positions;
        let first = self.standings.len();
        pad(&mut self.lease, &mut self.standings, self.positions.len(), Standing::Ordinary)?;
        for node in first..self.standings.len() {
            if ruleset.has_goal() && ruleset.is_goal(&self.positions.get(node as u32), budget)? {
                self.standings[node] = Standing::Goal;
            }
        }
        Ok(())
    }

    fn drop_moves_to_threats(&mut self, nodes: Range<u32>) {
        let mut start = self.bounds[nodes.start as usize];
        let mut kept = start;
        for node in nodes.map(|node| node as usize) {
            let end = self.bounds[node + 1];
            let is_safe = |parts: &&[u32]| {
                parts.iter().all(|&part| self.standings[part as usize] == Standing::Ordinary)
            };
            let (steps, sums) = self.options[start..end].split_at(self.step_counts[node] as usize);
            let mut safe: Vec<u32> = steps.chunks(1).filter(is_safe).flatten().copied().collect();
            self.step_counts[node] = safe.len() as u32;
            safe.extend(each_option(sums).filter(is_safe).flat_map(|it| it.iter().chain(&[END])));
            self.options[kept..kept + safe.len()].copy_from_slice(&safe);
            kept += safe.len();
            (self.bounds[node + 1], start) = (kept, end);
        }
        self.options.truncate(kept);
    }

    /// Visits the strongly connected components among `nodes`, the last that were added, each
    /// after all that it can reach. This is Tarjan's algorithm.
    pub fn each_region(
        &self,
        nodes: Range<u32>,
        visit: &mut dyn FnMut(&[u32]) -> Result<()>,
    ) -> Result<()> {
        const UNSEEN: u32 = u32::MAX - 1;
        const DONE: u32 = u32::MAX;
        let budget = &self.positions.budget;
        let (mut meter, mut lease) =
            (budget.meter(), budget.lease(nodes.len() * size_of::<u32>())?);
        // The lowest place on the `waiting` stack that each node is known to reach.
        let mut lowest = vec![UNSEEN; nodes.len()];
        // Older nodes and [`END`] have none within `lowest`.
        let slot = |node: u32| node.wrapping_sub(nodes.start) as usize;
        let (mut waiting, mut open) = (Vec::new(), Vec::<(u32, u32, &[u32])>::new());
        for root in nodes.clone() {
            let mut entering = (lowest[slot(root)] == UNSEEN).then_some(root);
            loop {
                meter.tick()?;
                if let Some(node) = entering.take() {
                    lowest[slot(node)] = waiting.len() as u32;
                    lease.push(&mut open, (node, waiting.len() as u32, self.parts(node)))?;
                    lease.push(&mut waiting, node)?;
                }
                let Some((node, place, rest)) = open.last_mut() else { break };
                let reached = rest.iter().map(|&next| *lowest.get(slot(next)).unwrap_or(&DONE));
                let (seen, least) = (reached.take_while(|&place| place != UNSEEN))
                    .fold((0, lowest[slot(*node)]), |(seen, least), it| (seen + 1, least.min(it)));
                meter.spend(seen / 4)?;
                (lowest[slot(*node)], *rest) = (least, &rest[seen..]);
                entering = rest.first().copied();
                if entering.is_none() {
                    if least == *place {
                        visit(&waiting[*place as usize..])?;
                        let members = waiting.drain(*place as usize..);
                        members.for_each(|member| lowest[slot(member)] = DONE);
                    }
                    open.pop();
                }
            }
        }
        Ok(())
    }
}
