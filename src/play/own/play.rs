//! An adapter's game under the referee: its players, and what is told of it.

use std::cell::RefCell;
use std::rc::Rc;

use serde_json::{Map, Value, json};

use super::bots::{move_request, needs_our_list};
use super::engine::Engine;
use super::follower::Judge;
use super::link::{Start, setup, take};
use super::ruled_out::{forbidder, ruled_out};
use super::second::SecondAdapter;
use super::secrets::Secrets;
use super::trail::Trail;
use super::weights::Weights;
use super::{RANDOM, illegal, logged};
use crate::adapter::{protocol, refusal};
use crate::base::error::Error;
use crate::code::Answers;
use crate::play::{
    Aspect, Blame, Breach, Counting, Exchange, GeneralCheck, Guess, Narration, Party, Players,
    Probing, Recording, Referee, Reviewed, Rules, Secrecy, Stop, Turn, USUAL_MAX_MOVES, View,
    but_legal, moves, scores_of, silent_bot,
};

/// In a line-up, the bot that `game.move` gives when the request names none.
pub const USUAL_BOT: usize = usize::MAX;
pub const UNNAMED_BOT: &str = "bot";

type Game<'a> = Referee<Context<'a>, Engine<'a>, (Option<Trail<'a>>, Option<SecondAdapter<'a>>)>;

#[derive(Clone)]
pub struct Context<'a> {
    pub judge: Option<&'a Judge>,
    /// Of an inspected game, if the documents have a `rule.view`.
    pub secrets: Option<Rc<RefCell<Secrets<'a>>>>,
    pub bots: &'a [String],
    /// What the documents say.
    pub seats: Option<usize>,
    /// The engine's bots move within `game.play`.
    pub seats_players: bool,
    pub start: Start,
    pub weights: Weights,
}

impl Game<'_> {
    fn ask_bot(&self, bot: Option<usize>) -> Result<Option<Value>, Stop> {
        let link = self.subject.link;
        let named = bot.filter(|&bot| bot != USUAL_BOT);
        if let Some(bot) = named.filter(|_| self.context.seats_players)
            && !needs_our_list(&self.subject, self.bot_name(bot))
        {
            return self
                .subject
                .move_of_bot(&self.history, self.players(bot))
                .map(Some);
        }
        let request = link.offers(protocol::MOVE).then(|| self.bot_request());
        let Some(mut request) = request.transpose()?.flatten() else {
            // A random move in its place would be measured under the bot's name.
            return named.map_or(Ok(None), |bot| {
                let name = self.bot_name(bot);
                let cause =
                    format!("the bot `{name}` moves from a view, and the engine gives none");
                Err(Error::new(cause).into())
            });
        };
        if let Some(name) = bot
            .map(|bot| self.bot_name(bot))
            .filter(|&name| name != UNNAMED_BOT)
        {
            request["bot"] = name.into();
        }
        let mut reply = link.ask(&request)?;
        match refusal(&reply) {
            Some(_) => Err(silent_bot(request, reply).into()),
            None => Ok(Some(take(&mut reply, "move"))),
        }
    }

    /// Who is to move for the engine, if this bot is. Of several seats on turn it picks one itself.
    fn players(&self, bot: usize) -> Vec<String> {
        let Some(turn) = self.subject.turn().filter(|turn| turn.names_seats()) else {
            return vec![self.bot_name(bot).to_owned()];
        };
        let name = |seat| {
            self.line_up
                .bot(seat)
                .map_or(RANDOM, |bot| self.bot_name(bot))
        };
        (0..=turn.last_seat())
            .map(|seat| name(seat).to_owned())
            .collect()
    }

    fn as_listed(&self, written: &Value) -> Value {
        match self.subject.turn().zip(self.mover()) {
            Some((turn, mover)) => turn.spelled(written, mover),
            None => written.clone(),
        }
    }

    fn but_legal(&self, made: &Value) -> String {
        but_legal(made, self.mover(), self.subject.listed())
    }
}

impl Players<Value> for Game<'_> {
    fn bot_name(&self, bot: usize) -> &str {
        self.context
            .bots
            .get(bot)
            .map_or(UNNAMED_BOT, String::as_str)
    }

    fn bot_move(&self, bot: Option<usize>) -> Result<Option<Value>, Stop> {
        let told = self.subject.told().and_then(|whole| match bot {
            None => whole.bot_move(),
            Some(_) if self.context.start.players.is_empty() => None,
            Some(_) => whole.own_move(),
        });
        let advice = match told {
            Some(advice) => Some(advice.clone()),
            None => self.ask_bot(bot)?,
        };
        Ok(advice.map(|advice| self.as_listed(&advice)))
    }

    fn mover(&self) -> Option<usize> {
        let is_seated = !self.context.start.players.is_empty();
        let own = (self.subject.told().filter(|_| is_seated)).and_then(|whole| whole.own_move());
        let turn = self.subject.turn()?;
        (own.and_then(moves::seat_of))
            .or_else(|| Some(turn.mover(&self.line_up, self.history.len())))
    }

    fn unguided_move(&self) -> Result<Option<Value>, Stop> {
        let pick = || (self.subject).pick(self.context.weights, &self.line_up, self.history.len());
        let Some(made) = self.subject.told().and_then(|whole| whole.own_move()) else {
            return Ok(pick());
        };
        let made = self.as_listed(made);
        if self.subject.allows(&made) {
            return Ok(Some(made));
        }
        // The move was ours, in a playing that the engine has not repeated.
        if self.subject.facts.is_led {
            return Ok(pick());
        }
        let cause = format!(
            "`{}` makes the move {}, {}",
            protocol::PLAY,
            moves::show(&made),
            self.but_legal(&made)
        );
        Err(Breach::general(GeneralCheck::RefusesIllegal, "own-move", cause).into())
    }
}

impl Blame<Value> for Game<'_> {
    fn read_move(&self, written: &Value) -> Result<Value, Breach> {
        Ok(self.as_listed(written))
    }

    fn blame_move(&self, chosen: &Value, party: Party) -> Breach {
        let (who, made) = (party.name(), moves::show(chosen));
        let cause = match self.subject.turn() {
            Some(_) => format!("the {who} plays {made}, {}", self.but_legal(chosen)),
            None => format!("the {who} plays {made} after the game is over"),
        };
        match party {
            Party::Bot => {
                Breach::general(GeneralCheck::BotIsLegal, "illegal-move", cause).with(Exchange {
                    actual: Some(json!({ "move": chosen })),
                    ..Exchange::default()
                })
            }
            _ => {
                let machine = self.context.judge.and_then(|judge| judge.spare().ok());
                let position = &self.subject.now().position;
                match machine.and_then(|machine| forbidder(machine, position, chosen)) {
                    Some(decision) => Breach::new(decision, cause),
                    None => Breach::general(GeneralCheck::Record, "illegal-move", cause),
                }
            }
        }
    }

    fn blame_difference(&self, aspect: Aspect) -> Breach {
        Breach::general(GeneralCheck::Reference, aspect.name(), aspect.cause())
    }

    fn blame_refusal(&self, chosen: &Value, stop: Stop) -> Stop {
        match (stop, &self.reference.0) {
            (Stop::Breach(refusal), Some(trail))
                if self.subject.facts.is_led && refusal.party == Party::Engine =>
            {
                trail.blame_refusal(chosen, *refusal)
            }
            (other, _) => other,
        }
    }

    fn max_moves(&self) -> usize {
        self.subject.facts.max_moves.unwrap_or(USUAL_MAX_MOVES)
    }

    fn seat_count(&self) -> Option<usize> {
        self.subject.facts.seats.or(self.context.seats)
    }

    fn gives_result(&self) -> bool {
        self.subject.gives_results()
    }

    fn reviewer(&self) -> Option<&dyn Reviewed> {
        let trail = self.reference.0.as_ref().filter(|trail| trail.is_reviewed);
        trail.map(|trail| trail as _)
    }

    fn judge_of_views(&self) -> Option<&dyn Secrecy> {
        self.context.secrets.is_some().then_some(self)
    }
}

impl Secrecy for Game<'_> {
    fn may_know(&self, viewer: Option<usize>) -> Result<Option<Value>, Stop> {
        let Some(Judge { machine, .. }) = self.context.judge else {
            return Ok(None);
        };
        let position = machine.position(&self.subject.now().position)?;
        Ok(Some(machine.view(&position, viewer)?))
    }

    fn redeals(&self) -> u64 {
        (self.context.secrets.as_ref()).map_or(0, |secrets| secrets.borrow().redeals)
    }

    fn leak(&self, views: &[(Option<usize>, View)]) -> Result<Vec<Breach>, Stop> {
        let Context { secrets, start, .. } = &self.context;
        let search = |secrets: &RefCell<Secrets<'_>>| {
            secrets.borrow_mut().search(&self.subject, start, views)
        };
        secrets.as_deref().map_or(Ok(Vec::new()), search)
    }
}

impl Counting for Game<'_> {}

impl Probing for Game<'_> {
    fn bot_request(&self) -> Result<Option<Value>, Stop> {
        move_request(&self.subject, self.mover(), self.move_seed())
    }

    fn answers(&self) -> Result<Option<Answers>, Stop> {
        let is_led = self.subject.facts.is_led;
        (is_led.then(|| illegal::answers(&self.subject, self.move_seed()))).transpose()
    }
}

impl Recording for Game<'_> {
    fn guesses(&self, has_failed: bool) -> Result<Vec<Guess>, Stop> {
        let Some(trail) = &self.reference.0 else {
            return Ok(Vec::new());
        };
        let game = (&trail.course.engines[..], &self.history[..]);
        logged::guesses_of_engine(trail.judge, game, !trail.start.is_seedless, has_failed)
    }

    fn setup(&self) -> Map<String, Value> {
        let start = &self.context.start;
        setup(
            &start.values,
            [("state", &start.state), ("position", &start.position)],
        )
    }

    fn result(&self) -> Value {
        self.subject.now().result.clone()
    }

    fn scores(&self) -> Option<Vec<f64>> {
        scores_of(&self.subject.now().result)
    }
}

impl Narration for Game<'_> {
    fn ruled_out(&self) -> Result<Vec<(Value, String)>, Stop> {
        match self.context.judge.zip(self.subject.turn()) {
            Some((judge, turn)) => ruled_out(judge.spare()?, &self.subject.now().position, turn),
            None => Ok(Vec::new()),
        }
    }

    fn position(&self) -> Option<Value> {
        self.subject.known_position()
    }
}
