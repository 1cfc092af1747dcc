//! Jobs that wait for the journal. Those that touch different things share one transaction.

use std::collections::{HashSet, VecDeque};
use std::time::Instant;

use tokio::sync::oneshot;

use super::error::Result;
use super::{Durability, Ledger};
use crate::model::Digest;

const MAX_SHARING: usize = 64;

type Rehearse = Box<dyn Fn(&mut Ledger<'_>) -> Result<()> + Send>;
/// Gives a job its result, once it is known whether the transaction was committed.
pub type Report = Box<dyn FnOnce(Result<()>)>;
type Work = Box<dyn FnOnce(Result<&mut Ledger<'_>>) -> Result<Report> + Send>;

/// How a job can share its transaction.
pub struct Sharing {
    /// All that its reads look up and its changes bear on, apart from the [`super::ledger::Tallies`].
    /// `None` if that can't be said.
    pub keys: Option<Vec<Digest>>,
    /// Its reads. They are made before any job of the transaction changes anything.
    pub rehearse: Rehearse,
}

pub struct Job {
    pub durability: Durability,
    pub sharing: Option<Sharing>,
    pub asked: Instant,
    /// It is given the ledger, or why there is none.
    pub work: Work,
}

#[derive(Default)]
pub struct Queue {
    jobs: VecDeque<Job>,
    /// Whether a thread is working through them.
    pub is_served: bool,
}

impl Queue {
    pub fn push<T: Send + 'static>(
        &mut self,
        durability: Durability,
        sharing: Option<Sharing>,
        work: impl FnOnce(&mut Ledger<'_>) -> Result<T> + Send + 'static,
    ) -> oneshot::Receiver<Result<T>> {
        let (sender, receiver) = oneshot::channel();
        let work: Work = Box::new(move |ledger| match ledger.and_then(work) {
            Ok(value) => Ok(Box::new(move |committed| drop(sender.send(committed.map(|()| value))))),
            Err(error) => {
                drop(sender.send(Err(error.clone())));
                Err(error)
            }
        });
        self.jobs.push_back(Job { durability, sharing, asked: Instant::now(), work });
        receiver
    }

    /// The oldest, and with it any that bear neither on those taken nor on those that they would overtake.
    pub fn take_group(&mut self) -> Vec<Job> {
        let (mut group, mut passed, mut touched) = (Vec::new(), VecDeque::new(), HashSet::new());
        while group.len() < MAX_SHARING
            && let Some(job) = self.jobs.pop_front()
        {
            let keys = job.sharing.as_ref().and_then(|sharing| sharing.keys.as_ref());
            let is_apart = keys.map(|keys| keys.iter().all(|key| !touched.contains(key)));
            touched.extend(keys.into_iter().flatten().cloned());
            if group.is_empty() || is_apart == Some(true) {
                group.push(job)
            } else {
                passed.push_back(job)
            }
            if is_apart.is_none() && passed.is_empty() && group.len() == 1 {
                break;
            }
        }
        passed.append(&mut self.jobs);
        self.jobs = passed;
        group
    }
}
