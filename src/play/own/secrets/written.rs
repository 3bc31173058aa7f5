//! Finds a secret that stands in a view, in any usual spelling.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::others::{FEW, dealt_in};
use super::pieces::{Piece, holds};
use super::reader::named_in;
use super::sight::{Sight, stands_in_place};
use super::{Moment, Secrets, places};
use crate::base::Dice;
use crate::base::text::brief;
use crate::play::{Stop, View};
use crate::spec::pattern::secret::{Doubt, Pack};
use crate::spec::pattern::without_particulars;

/// A random id spells a card far less often than in one view of so many.
const ONE_IN: usize = 4;

/// A secret of the pack at a path, with the doubt that it was found with.
pub type Sighting = (Option<usize>, String, Option<Doubt>);

/// Something in a view that the viewer may not see, unless it turns out to tell nothing.
pub struct Suspect<'p> {
    /// None for a card that was not dealt.
    pub piece: Option<&'p Piece<'p>>,
    /// Its place in the pack. None for a plain value, which counts only in its own place.
    pub secret: Option<usize>,
    pub path: String,
    doubt: Option<Doubt>,
}

impl Suspect<'_> {
    pub fn stands_in(&self, pack: &Pack, view: &Value) -> bool {
        match self.secret {
            Some(secret) => named_in(pack, view).contains(&secret),
            None => self.piece.is_some_and(|piece| stands_in_place(view, piece)),
        }
    }
}

impl Secrets<'_> {
    pub(super) fn find_written(
        &mut self,
        now: &Moment<'_>,
        sight: &Sight<'_>,
        view: &View,
        dice: Dice,
    ) -> Result<(), Stop> {
        if self.reader.lacks_deck() && now.is_dealt() {
            let deals = self.others.deals(now)?;
            let mut dealt = dealt_in(&deals);
            dealt.retain(|piece| piece.path.contains('[') && !self.others.is_incidental(piece));
            self.reader.learn_deck(&dealt);
        }
        let mut reported = HashSet::new();
        for suspect in self.suspects(now, sight, &view.shown) {
            let value = match suspect.secret {
                Some(secret) => brief(self.reader.pack.get(secret)),
                None => suspect.piece.map(|it| brief(it.value)).unwrap_or_default(),
            };
            let kind = without_particulars(&suspect.path.replace(&format!(".{value}"), ".*"));
            let sighting = (suspect.secret, suspect.path.clone(), suspect.doubt.clone());
            if self.harmless.contains(&kind)
                || self.cleared.contains(&sighting)
                || reported.contains(&kind)
                || !self.is_hidden(now, sight, &suspect)?
            {
                continue;
            }
            let Some(fault) = self.leaks.of_view(sight, &kind)? else {
                reported.insert(kind);
                continue;
            };
            let is_fixture = suspect.secret.is_some()
                && self.is_fixture(now, sight, &view.shown, &suspect.path)?;
            if is_fixture || self.is_chance(now, &suspect)? {
                self.cleared.insert(sighting);
                continue;
            }
            if self.tells_nothing(now, sight, &suspect, dice)? {
                self.harmless.insert(kind);
                continue;
            }
            let why = match suspect.piece {
                Some(piece) => format!("`rule.view` hides `{}`", piece.path),
                None => "it was not dealt, so it tells what the others cannot hold".to_owned(),
            };
            let what = format!("{value}, at view{}, and {why}", suspect.path);
            self.leaks.add_shown(fault, sight, view, &what);
        }
        Ok(())
    }

    /// The pieces of the position come first, since a redeal can clear the place where they stand.
    fn suspects<'p>(
        &mut self,
        now: &Moment<'p>,
        sight: &Sight<'_>,
        shown: &Value,
    ) -> Vec<Suspect<'p>> {
        let (pack, misreads) = (&self.reader.pack, self.reader.misreads());
        // A twin of a card that may be seen gives nothing away.
        let allowed = named_in(pack, sight.allowed);
        let mut mentions = Vec::new();
        pack.search(shown, &mut |mention| {
            if !allowed.contains(&mention.secret) && (mention.is_exact || !misreads) {
                mentions.push((
                    mention.secret,
                    mention.path(),
                    mention.is_whole,
                    mention.doubt,
                ));
            }
        });
        let mut suspects = Vec::new();
        for (secret, path, is_whole, doubt) in mentions {
            if self.reader.knows(sight.viewer, secret) {
                continue;
            }
            let pack = &self.reader.pack;
            let piece = (now.pieces.iter()).find(|piece| piece.value == pack.get(secret));
            // The name of a phase may well be a word of some message.
            let is_meant = is_whole
                || pack.is_card(secret)
                || piece.is_some_and(|it| it.path.contains('[') || it.is_generator());
            if is_meant && (piece.is_some() || self.reader.is_undealt(secret)) {
                suspects.push(Suspect {
                    piece,
                    secret: Some(secret),
                    path,
                    doubt,
                });
            }
        }
        let is_exposed = |piece: &&Piece<'_>| {
            !piece.is_distinctive()
                && stands_in_place(shown, piece)
                && !holds(sight.allowed, piece.value)
        };
        suspects.extend(now.pieces.iter().filter(is_exposed).map(|piece| Suspect {
            piece: Some(piece),
            secret: None,
            path: format!(".{}", piece.path),
            doubt: None,
        }));
        suspects.sort_by_key(|suspect| suspect.piece.is_none());
        suspects
    }

    /// What was not dealt is a secret if it is a card, or if what was dealt in its place is one.
    fn is_hidden(
        &mut self,
        now: &Moment<'_>,
        sight: &Sight<'_>,
        suspect: &Suspect<'_>,
    ) -> Result<bool, Stop> {
        let (None, Some(secret)) = (suspect.piece, suspect.secret) else {
            return Ok((suspect.piece).is_some_and(|piece| sight.hides(piece, now.pieces)));
        };
        let (pack, deals) = (&self.reader.pack, self.others.deals(now)?);
        let dealt = dealt_in(&deals);
        let home = dealt.iter().find(|piece| piece.value == pack.get(secret));
        let is_secret_there = |piece: &Piece<'_>| {
            home.is_some_and(|home| home.shape == piece.shape) && sight.hides(piece, now.pieces)
        };
        Ok(pack.is_card(secret) || now.pieces.iter().any(is_secret_there))
    }

    /// Whether it stands there whatever was dealt, as in a list of the deck or a timer of `5s`.
    fn is_fixture(
        &mut self,
        now: &Moment<'_>,
        sight: &Sight<'_>,
        shown: &Value,
        path: &str,
    ) -> Result<bool, Stop> {
        // A list of all the cards may still tell who has each.
        let outer = path.split('[').next().unwrap_or_default();
        let part_of = |view: &Value| {
            let mut parts = places::all(view).into_iter();
            parts.find_map(|(path, part)| (path == outer).then(|| part.clone()))
        };
        let (deals, ours) = (self.others.deals(now)?, part_of(shown));
        // Where the deals are all alike, every leak would be a fixture.
        Ok(ours.is_some()
            && deals.len() == FEW
            && deals.iter().any(|deal| deal.position != deals[0].position)
            && (deals.iter()).all(|deal| deal.view(sight.viewer).and_then(part_of) == ours))
    }

    /// Settles a doubt by other games. A leak comes again in them, and names other cards.
    fn is_chance(&mut self, now: &Moment<'_>, suspect: &Suspect<'_>) -> Result<bool, Stop> {
        let Some(doubt) = &suspect.doubt else {
            return Ok(false);
        };
        let (place, field) = (
            without_particulars(&suspect.path),
            places::field(&suspect.path),
        );
        let (mut views, mut hits, mut seeds, mut cards) = (0, 0, HashSet::new(), HashSet::new());
        for glimpse in self.others.games(now)? {
            for (_, view) in &glimpse.views {
                let alone = field.and_then(|field| Some(json!({field: view.get(field)?})));
                let view = alone.as_ref().unwrap_or(view);
                let is_there = |(path, _): &(String, _)| without_particulars(path) == place;
                let mut is_hit = false;
                self.reader.pack.search(view, &mut |mention| {
                    let is_alike = *doubt == Doubt::Run || mention.doubt.as_ref() == Some(doubt);
                    if is_alike && without_particulars(&mention.path()) == place {
                        is_hit = true;
                        cards.insert(mention.secret);
                    }
                });
                views += usize::from(is_hit || places::of(view).iter().any(is_there));
                hits += usize::from(is_hit);
                seeds.extend(is_hit.then_some(glimpse.seed.0));
            }
        }
        Ok(match doubt {
            Doubt::Prose(_) => cards.iter().all(|&card| Some(card) == suspect.secret),
            _ => seeds.len() < FEW || hits * ONE_IN < views,
        })
    }
}
