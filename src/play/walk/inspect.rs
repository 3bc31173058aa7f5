//! The costly checks of one position: every view is searched, and kept for the second playing.

use serde_json::json;

use super::transcript::Seen;
use super::{Walk, leak};
use crate::base::text::brief;
use crate::play::{Breach, Exchange, GeneralCheck, Purpose, Stop, View};
use crate::spec::pattern::without_particulars;

/// Views are compared with those of the second playing for this many moves.
const KEPT_VIEWS: usize = 200;

impl Walk<'_> {
    pub(super) fn inspect(&mut self) -> Result<(), Stop> {
        let (seat, legal) = (self.playout.seat(), self.playout.legal());
        let seats = &mut self.transcript.seats;
        *seats = (self.playout.seats().max(*seats)).max(
            self.playout
                .seats_on_turn()
                .last()
                .map_or(0, |last| last + 1),
        );
        let mut views = Vec::new();
        for viewer in (0..*seats).map(Some).chain([None]) {
            views.extend(self.playout.view(viewer)?.map(|view| (viewer, view)));
        }
        if self.case.origin.purpose != Purpose::Repeat {
            for (viewer, view) in &views {
                self.search(*viewer, view)?;
            }
            if let Some(secrecy) = self.playout.secrecy() {
                let breaches = secrecy.leak(&views)?;
                self.transcript.redeals = Some(secrecy.redeals());
                breaches.into_iter().for_each(|breach| self.note(breach));
            }
        }
        let is_kept = self.transcript.seen.len() < KEPT_VIEWS;
        let views = views.into_iter().filter(|_| is_kept);
        self.transcript.seen.push(Seen {
            seat,
            legal,
            views: views.map(|(viewer, view)| (viewer, view.shown)).collect(),
            advice: None,
        });
        Ok(())
    }

    /// Looks for what the engine itself calls hidden.
    fn search(&mut self, viewer: Option<usize>, view: &View) -> Result<(), Stop> {
        let is_judged = !view.hidden.is_empty() || self.playout.secrecy().is_some();
        self.transcript
            .count(GeneralCheck::KeepsSecrets, u64::from(is_judged));
        let mut found = leak::all(&view.shown, &view.hidden);
        // In a double deck, a hidden card's twin may lie in plain sight.
        if !found.is_empty()
            && let Some(secrecy) = self.playout.secrecy()
            && let Some(allowed) = secrecy.may_know(viewer)?
        {
            found.retain(|(secret, _)| leak::first(&allowed, secret).is_none());
        }
        for (secret, path) in found {
            let (who, kind) = match viewer {
                Some(seat) => (format!("seat {seat}"), "leak"),
                None => ("a spectator".to_owned(), "spectator-leak"),
            };
            let secret = brief(secret);
            let fault = format!(
                "{kind}:view{}",
                without_particulars(&path.replace(&format!(".{secret}"), ".*"))
            );
            let cause = format!("{who} is shown {secret}, at view{path}");
            let breach = Breach::general(GeneralCheck::KeepsSecrets, &fault, cause);
            if !self.transcript.has(&breach) {
                self.note(breach.with(Exchange {
                    request: view.request.clone(),
                    expected: None,
                    actual: Some(json!({"view": view.shown, "hidden": view.hidden})),
                }));
            }
        }
        Ok(())
    }
}
