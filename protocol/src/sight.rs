//! How one actor's change is written in a frame, and read back.
//!
//! Both directions leave the held [`Actor`] in the same state, which is what lets the server's
//! mirror stand for the client's copy.

use crate::{
    ActionId, Actor, DecodeError, Details, Heading, KindId, Look, MAX_FRAME_BYTES, MAX_POOLS,
    Motion, Pools, Position, Tick,
    bits::{BitReader, BitWriter},
    codec,
};

// The fields that a full change can carry, in the order written.
const MOTION: u32 = 1;
const POSITION: u32 = 2;
const ACTION: u32 = 4;
const POOLS: u32 = 8;
const KIND: u32 = 16;
const DETAILS: u32 = 32;
const FIELD_BITS: u32 = 6;

// Orders of the number codes, chosen for each field's usual size.
const SPEED_ORDER: u32 = 8;
const NUDGE_ORDER: u32 = 10;
const PLACE_ORDER: u32 = 21;
const INDEX_ORDER: u32 = 2;
const AMOUNT_ORDER: u32 = 4;

/// The difference between a held actor and how it looks now.
#[derive(Debug)]
pub struct Difference {
    fields: u32,
    now: Look,
    /// Where the held actor would be if only its motion had changed.
    expected: Position,
    details: Option<Box<Details>>,
}

impl Difference {
    /// Compares `held` with its look at `tick`. `details` is `None` if they are known not to
    /// have changed. An entering actor is compared with a blank one.
    #[inline]
    pub fn between(
        held: &Actor,
        now: Look,
        details: Option<Option<Box<Details>>>,
        tick: Tick,
    ) -> Self {
        let expected = expected_position(held, now.motion, tick);
        let field = |differs: bool, field: u32| if differs { field } else { 0 };
        let fields = field(now.motion != held.look.motion, MOTION)
            | field(now.position != expected, POSITION)
            | field(now.action != held.look.action, ACTION)
            | field(now.pools.amounts != held.look.pools.amounts, POOLS)
            | field(now.kind != held.look.kind || now.pools.shown != held.look.pools.shown, KIND)
            | field(details.as_ref().is_some_and(|details| *details != held.details), DETAILS);
        Difference { fields, now, expected, details: details.flatten() }
    }

    /// Whether the client already holds the actor as it is.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.fields == 0
    }

    /// How the actor looks now.
    pub fn look(&self) -> &Look {
        &self.now
    }

    /// Most changes are a turn or a stop, which get the shortest codes.
    #[inline]
    pub(crate) fn short_code(&self, held: &Actor) -> Option<(u32, u32)> {
        let motion = self.now.motion;
        let is_turn = motion.speed == held.pace;
        let code = if is_turn { (u32::from(motion.heading.0) << 1 | 1, 9) } else { (0b10, 2) };
        (self.fields == MOTION && (is_turn | (motion == stopped(held)))).then_some(code)
    }

    /// Writes the change of an actor that stays in sight.
    #[inline]
    pub(crate) fn write_change(&self, bits: &mut BitWriter, held: &Actor) {
        if let Some((code, width)) = self.short_code(held) {
            bits.bits(code, width);
        } else {
            bits.bits(0b000, 3);
            self.write_fields(bits, &held.look.pools, NUDGE_ORDER);
        }
    }

    /// Writes an entering actor.
    pub(crate) fn write_entry(&self, bits: &mut BitWriter) {
        self.write_fields(bits, &Pools::default(), PLACE_ORDER);
    }

    fn write_fields(&self, bits: &mut BitWriter, old_pools: &Pools, position_order: u32) {
        let Difference { fields, now, expected, details } = self;
        bits.bits(*fields, FIELD_BITS);
        if fields & MOTION != 0 {
            bits.bits(now.motion.heading.0.into(), 8);
            bits.number(now.motion.speed.into(), SPEED_ORDER);
        }
        if fields & POSITION != 0 {
            bits.signed(now.position.x.wrapping_sub(expected.x).into(), position_order);
            bits.signed(now.position.y.wrapping_sub(expected.y).into(), position_order);
        }
        if fields & ACTION != 0 {
            bits.number(now.action.0.into(), INDEX_ORDER);
        }
        if fields & POOLS != 0 {
            write_amounts(bits, old_pools, &now.pools);
        }
        if fields & KIND != 0 {
            bits.number(now.kind.0.into(), INDEX_ORDER);
            bits.number(now.pools.shown.into(), INDEX_ORDER);
        }
        if fields & DETAILS != 0 {
            codec::write_message(details, bits.aligned());
        }
    }

    /// Makes `held` what the client will hold once it has read this difference.
    #[inline]
    pub(crate) fn commit(self, held: &mut Actor, tick: Tick) {
        if self.fields & DETAILS != 0 {
            held.details = self.details;
        }
        held.look = self.now;
        mark_changed(held, tick);
    }
}

pub(crate) fn write_leaving(bits: &mut BitWriter) {
    bits.bits(0b100, 3);
}

fn write_amounts(bits: &mut BitWriter, old: &Pools, new: &Pools) {
    let steps: [i32; MAX_POOLS] =
        std::array::from_fn(|pool| new.amounts[pool].wrapping_sub(old.amounts[pool]));
    let changed = steps.iter().rev().fold(0, |mask, &step| mask << 1 | u64::from(step != 0));
    bits.number(changed, INDEX_ORDER);
    for step in steps.into_iter().filter(|&step| step != 0) {
        bits.signed(step.into(), AMOUNT_ORDER);
    }
}

/// Reads and applies one change. Returns false if the actor left sight.
#[inline]
pub(crate) fn read_change(
    bits: &mut BitReader,
    held: &mut Actor,
    tick: Tick,
) -> Result<bool, DecodeError> {
    if bits.flag()? {
        set_motion(held, Motion { heading: Heading(bits.bits(8)? as u8), speed: held.pace }, tick);
    } else if bits.flag()? {
        set_motion(held, stopped(held), tick);
    } else if bits.flag()? {
        return Ok(false);
    } else {
        read_fields(bits, held, tick, NUDGE_ORDER)?;
    }
    Ok(true)
}

/// Reads an entering actor into a blank one.
pub(crate) fn read_entry(
    bits: &mut BitReader,
    blank: &mut Actor,
    tick: Tick,
) -> Result<(), DecodeError> {
    read_fields(bits, blank, tick, PLACE_ORDER)
}

fn read_fields(
    bits: &mut BitReader,
    held: &mut Actor,
    tick: Tick,
    position_order: u32,
) -> Result<(), DecodeError> {
    let fields = bits.bits(FIELD_BITS)? as u32;
    let mut motion = held.look.motion;
    if fields & MOTION != 0 {
        motion.heading = Heading(bits.bits(8)? as u8);
        motion.speed = bits.number(SPEED_ORDER)? as u16;
    }
    set_motion(held, motion, tick);
    let look = &mut held.look;
    if fields & POSITION != 0 {
        look.position.x = look.position.x.wrapping_add(bits.signed(position_order)? as i32);
        look.position.y = look.position.y.wrapping_add(bits.signed(position_order)? as i32);
    }
    if fields & ACTION != 0 {
        look.action = ActionId(bits.number(INDEX_ORDER)? as u16);
    }
    if fields & POOLS != 0 {
        let changed = bits.number(INDEX_ORDER)?;
        for pool in (0..MAX_POOLS).filter(|pool| changed >> pool & 1 == 1) {
            let amount = &mut look.pools.amounts[pool];
            *amount = amount.wrapping_add(bits.signed(AMOUNT_ORDER)? as i32);
        }
    }
    if fields & KIND != 0 {
        look.kind = KindId(bits.number(INDEX_ORDER)? as u16);
        look.pools.shown = bits.number(INDEX_ORDER)? as u8;
    }
    if fields & DETAILS != 0 {
        let mut rest = bits.aligned();
        let body = codec::take_prefixed(&mut rest, MAX_FRAME_BYTES)?;
        held.details = codec::decode_in_frame(body.unwrap_or_default())?;
        bits.resume(rest);
    }
    Ok(())
}

#[inline]
fn stopped(held: &Actor) -> Motion {
    Motion { speed: 0, ..held.look.motion }
}

/// A frame's motion is the step taken in its own tick. Earlier steps followed the old motion.
#[inline]
fn expected_position(held: &Actor, motion: Motion, tick: Tick) -> Position {
    motion.advance(held.position_at(Tick(tick.0.saturating_sub(1))), 1)
}

#[inline]
fn set_motion(held: &mut Actor, motion: Motion, tick: Tick) {
    held.look.position = expected_position(held, motion, tick);
    held.look.motion = motion;
    mark_changed(held, tick);
}

#[inline]
fn mark_changed(held: &mut Actor, tick: Tick) {
    let speed = held.look.motion.speed;
    held.pace = if speed > 0 { speed } else { held.pace };
    held.since = tick;
}
