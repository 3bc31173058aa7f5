//! An adapter's game under the referee: its players, and what is told of it.

use std::cell::RefCell;
use std::rc::Rc;

use serde_json::{Map, Value, json};

use super::bots::move_request;
use super::engine::Engine;
use super::follower::Judge;
use super::link::{Start, setup, take};
use super::ruled_out::{forbidder, ruled_out};
use super::second::SecondAdapter;
use super::secrets::Secrets;
use super::trail::Trail;
use super::weights::Weights;
use crate::adapter::{protocol, refusal};
use crate::base::error::Error;
use crate::base::text::brief;
use crate::play::{
    Aspect, Blame, Breach, Counting, Exchange, GeneralCheck, Narration, Party, Players, Probing,
    Recording, Referee, Reviewed, Rules, Secrecy, Stop, Turn, USUAL_MAX_MOVES, View, but_legal,
    scores_of, silent_bot,
};
use crate::spec::pattern::equal;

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
        let (link, start) = (self.subject.link, &self.context.start);
        let named = bot.filter(|&bot| bot != USUAL_BOT);
        if let Some(bot) = named.filter(|_| self.context.seats_players) {
            let made = (self.subject).move_of_bot(start, &self.history, self.bot_name(bot));
            return made.map(Some);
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

    /// The engine's own spelling of a move, in which `2.0` may stand for `2`.
    fn as_listed(&self, written: &Value) -> Value {
        let listed = self.subject.listed();
        let same = listed.iter().find(|listed| equal(listed, written));
        same.unwrap_or(written).clone()
    }

    fn but_legal(&self) -> String {
        but_legal(self.subject.turn().map(Turn::seat), self.subject.listed())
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

    fn unguided_move(&self) -> Result<Option<Value>, Stop> {
        let Some(made) = self.subject.told().and_then(|whole| whole.own_move()) else {
            let (weights, played) = (self.context.weights, self.history.len());
            let pick =
                |turn: &super::link::Turn| weights.pick(&turn.moves, &self.line_up, played).clone();
            return Ok(self.subject.turn().map(pick));
        };
        let made = self.as_listed(made);
        if self.subject.turn().is_some_and(|turn| turn.allows(&made)) {
            return Ok(Some(made));
        }
        let cause = format!(
            "`{}` makes the move {}, {}",
            protocol::PLAY,
            brief(&made),
            self.but_legal()
        );
        Err(Breach::general(GeneralCheck::RefusesIllegal, "own-move", cause).into())
    }
}

impl Blame<Value> for Game<'_> {
    fn read_move(&self, written: &Value) -> Result<Value, Breach> {
        Ok(self.as_listed(written))
    }

    fn blame_move(&self, chosen: &Value, party: Party) -> Breach {
        let (who, made) = (party.name(), brief(chosen));
        let cause = match self.subject.turn() {
            Some(_) => format!("the {who} plays {made}, {}", self.but_legal()),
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
        move_request(&self.subject, self.move_seed())
    }
}

impl Recording for Game<'_> {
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
