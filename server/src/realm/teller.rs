//! The [`Teller`]: the last step from a world to a player's bytes.

use hearsay_knowledge::Handle;
use hearsay_protocol::{Finding, Question, Refusal};
use hearsay_replication::{LastSent, Replicator};
use hearsay_sim::{DryRun, PlayerView, World};

/// Replies to questions and writes frames. A server only ever uses [`Honest`]. Tests override a
/// method to plant a leak, and so prove that the audit can fail.
#[allow(unused_variables)]
pub trait Teller {
    /// What a player is told in reply to a question.
    #[inline]
    fn reply(
        &self,
        world: &World,
        view: &PlayerView,
        question: &Question<Handle>,
        dry_run: &mut DryRun,
    ) -> Result<Finding<Handle>, Refusal> {
        dry_run.reply(view, question)
    }

    /// Appends a player's frame, as [`Replicator::frame`] does.
    #[inline]
    fn frame(&self, world: &World, view: &PlayerView, draft: Draft) -> bool {
        draft.replicator.frame(draft.last_sent, view, draft.budget_bytes, draft.out)
    }
}

/// What it takes to write one frame, besides the view.
pub struct Draft<'a> {
    /// The writer.
    pub replicator: &'a mut Replicator,
    /// What the client holds.
    pub last_sent: &'a mut LastSent,
    /// The bytes past which changes in sight wait.
    pub budget_bytes: usize,
    /// Where the frame goes.
    pub out: &'a mut Vec<u8>,
}

/// Tells each player their view and nothing else.
pub struct Honest;

impl Teller for Honest {}
