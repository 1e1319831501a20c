//! The rows of the list of steps, in which a step can hide those that follow from it.

use std::ops::Range;

use gisel_messages::Timeline;

/// A trace up to this long starts with nothing folded.
const SHORT_TRACE: usize = 20;

/// Each question takes the `family` of the step on show, which is unfolded for as long as it is
/// there. That changes with most moves, so it is not built in.
#[derive(PartialEq)]
pub struct StepTree {
    rows: Vec<TreeRow>,
    /// By step: its row, or its parent's.
    places: Vec<usize>,
    children: Vec<Vec<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TreeRow {
    /// The heading of a pass, by its index.
    Pass(usize),
    /// `folded` steps follow from it.
    Step { step: usize, folded: usize, is_open: bool },
}

impl StepTree {
    /// The user has folded or unfolded the `flipped` steps.
    pub fn new(timeline: &Timeline, flipped: &[usize]) -> Self {
        let count = timeline.steps.len();
        let mut children = vec![Vec::new(); count + 1];
        for (step, row) in (1..).zip(&timeline.steps) {
            row.parent.inspect(|&parent| children[parent].push(step));
        }
        let (mut rows, mut places) = (vec![childless(0)], vec![0; count + 1]);
        let mut steps = (1..).zip(&timeline.steps);
        for (pass, &(_, length)) in timeline.passes.iter().enumerate() {
            rows.push(TreeRow::Pass(pass));
            for (step, _) in steps.by_ref().take(length).filter(|(_, row)| row.parent.is_none()) {
                let own = &children[step];
                let is_open = flipped.contains(&step) != (count <= SHORT_TRACE);
                own.iter().chain([&step]).for_each(|&it| places[it] = rows.len());
                rows.push(TreeRow::Step { step, folded: own.len(), is_open });
                rows.extend(own.iter().filter(|_| is_open).map(|&child| childless(child)));
            }
        }
        Self { rows, places, children }
    }

    pub fn row_count(&self, family: Option<usize>) -> usize {
        self.rows.len() + self.hidden(family).1.len()
    }

    /// The row of the step on show.
    pub fn position(&self, step: usize, family: Option<usize>) -> usize {
        let siblings = family.and_then(|parent| self.children.get(parent));
        let among = siblings.and_then(|siblings| siblings.binary_search(&step).ok());
        self.places.get(step).unwrap_or(&0) + among.map_or(0, |index| index + 1)
    }

    pub fn rows(&self, range: Range<usize>, family: Option<usize>) -> Vec<TreeRow> {
        let (parent, hidden) = self.hidden(family);
        let row = |index: usize| match index.checked_sub(parent + 1) {
            None => self.rows.get(index).copied(),
            Some(child) if child < hidden.len() => Some(childless(hidden[child])),
            Some(_) => self.rows.get(index - hidden.len()).copied(),
        };
        let unfolded = |row| match row {
            TreeRow::Step { step, folded, .. } if Some(step) == family => {
                TreeRow::Step { step, folded, is_open: true }
            }
            _ => row,
        };
        range.map_while(row).map(unfolded).collect()
    }

    /// The family's row, and those of its steps that have none of their own.
    fn hidden(&self, family: Option<usize>) -> (usize, &[usize]) {
        let place = *family.and_then(|parent| self.places.get(parent)).unwrap_or(&0);
        match self.rows[place] {
            TreeRow::Step { step, is_open: false, .. } => (place, &self.children[step]),
            _ => (place, &[]),
        }
    }
}

fn childless(step: usize) -> TreeRow {
    TreeRow::Step { step, folded: 0, is_open: false }
}

#[cfg(test)]
mod tests {
    use gisel_messages::{Role, StepRow};

    use super::*;

    /// Steps 3 and 4 follow from step 1, and the tree starts unfolded unless that is `flipped`.
    fn sketch(flipped: &[usize], shown: usize) -> String {
        let parents = [None, None, Some(1), Some(1), None];
        let steps = parents.map(|parent| StepRow { name: "".into(), role: Role::Action, parent });
        let timeline =
            Timeline { steps: steps.into(), passes: vec![("".into(), 5)], ..<_>::default() };
        let (tree, family) = (StepTree::new(&timeline, flipped), parents[shown - 1]);
        let rows = tree.rows(0..99, family);
        assert_eq!(rows.len(), tree.row_count(family));
        let words = rows.iter().enumerate().map(|(index, row)| match *row {
            TreeRow::Pass(_) => "pass".into(),
            TreeRow::Step { step, .. } if index == tree.position(shown, family) => {
                format!("[{step}]")
            }
            TreeRow::Step { step, folded: 1.., is_open: false } => format!("{step}+"),
            TreeRow::Step { step, .. } => step.to_string(),
        });
        words.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_folded_step_opens_while_one_of_its_own_is_on_show() {
        assert_eq!(sketch(&[1], 2), "0 pass 1+ [2] 5");
        assert_eq!(sketch(&[1], 4), "0 pass 1 3 [4] 2 5");
        assert_eq!(sketch(&[], 4), "0 pass 1 3 [4] 2 5");
        assert_eq!(sketch(&[], 2), "0 pass 1 3 4 [2] 5");
    }
}
