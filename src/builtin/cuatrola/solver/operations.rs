//! The operations behind spec/bots.md and spec/daily.md. An outside engine need not offer them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Grade, Line, Moment, Solver, Story, Worth, daily_seed, opening_hand, parse_date};
use crate::adapter::{Operation, op_of, parse_request, to_reply};
use crate::base::{Dice, Seed};
use crate::builtin::cuatrola::protocol::{MoveRequest, Sound, bot_move};
use crate::builtin::cuatrola::{Bot, Bots, Card, Deal, Hand, Move, Rules, Seat, Stakes, Suit};

const ADVISE: &str = "cuatrola.advise";
const DAILY: &str = "cuatrola.daily";
const SOLVE: &str = "cuatrola.solve";
const OPEN: &str = "cuatrola.open";
const GRADE: &str = "cuatrola.grade";
const TUTORIAL: &str = "cuatrola.tutorial";

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::new::<MoveRequest, AdviseReply>(
            ADVISE,
            "The move that one of Renuncio's own bots makes.",
        ),
        Operation::new::<DailyRequest, DailyReply>(DAILY, "The seed of a day's hand."),
        Operation::new::<SolveRequest, SolveReply>(
            SOLVE,
            "The lines that one seat can take against bots.",
        ),
        Operation::new::<SolveRequest, Worth>(
            OPEN,
            "The value of a deal with open cards and best play.",
        ),
        Operation::new::<GradeRequest, Grade>(
            GRADE,
            "The score and the first mistake of one line among others.",
        )
        .ordered(&["moves"]),
        Operation::new::<TutorialRequest, TutorialReply>(
            TUTORIAL,
            "The teaching moments that seat 0 meets in a hand.",
        ),
    ]
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct AdviseReply {
    #[serde(rename = "move")]
    chosen: Move,
    /// What the hand counts for bidding.
    count: u32,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct DailyRequest {
    /// Year-month-day.
    date: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct DailyReply {
    seed: Seed,
}

/// The first hand of a match: seat 3 deals, at no score.
#[derive(Serialize, Deserialize, JsonSchema)]
struct SolveRequest {
    hands: Vec<Vec<Card>>,
    trump: Suit,
    seat: Seat,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct SolveReply {
    /// The bot in the other three seats.
    bot: String,
    lines: usize,
    best: Option<Worth>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct GradeRequest {
    /// In any order. Each ends with the fifth trick, and may start at any point.
    lines: Vec<Line>,
    played: Vec<Move>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct TutorialRequest {
    /// By default, the tutorial's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    seed: Option<Seed>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct TutorialReply {
    seed: Seed,
    moments: Vec<Moment>,
}

impl SolveRequest {
    fn hand(&self, rules: &Rules) -> Result<Hand, String> {
        let deal = Deal::from_hands(&self.hands, Seat::new(3), self.trump, None)?;
        Ok(Hand::new(rules, &deal, Stakes::opening(rules.targets[0])))
    }
}

impl Solver {
    /// `None` for an operation that is not the solver's.
    pub fn answer(
        &self,
        rules: &Rules,
        bots: &Bots,
        request: &Value,
    ) -> Option<Result<Value, String>> {
        Some(match op_of(request) {
            ADVISE => reply(request, |ask| advise(rules, bots, &ask)),
            DAILY => reply(request, |ask: DailyRequest| {
                Ok(DailyReply {
                    seed: Seed(daily_seed(parse_date(&ask.date)?)),
                })
            }),
            SOLVE => reply(request, |ask: SolveRequest| {
                let lines = self.lines(rules, bots, ask.hand(rules)?, ask.seat);
                Ok(SolveReply {
                    bot: self.bot.name().to_owned(),
                    lines: lines.len(),
                    best: lines.first().map(|line| line.worth),
                })
            }),
            OPEN => reply(request, |ask: SolveRequest| {
                Ok(self.open(rules, ask.hand(rules)?, ask.seat.team()).worth)
            }),
            GRADE => reply(request, |mut ask: GradeRequest| {
                self.sort(&mut ask.lines);
                self.grade(&ask.lines, &ask.played)
            }),
            TUTORIAL => reply(request, |ask| Ok(self.tutorial(rules, bots, &ask))),
            _ => return None,
        })
    }

    fn tutorial(&self, rules: &Rules, bots: &Bots, ask: &TutorialRequest) -> TutorialReply {
        let seed = ask.seed.unwrap_or(Seed(self.tutorial_seed));
        let finished = bots.finish(
            rules,
            opening_hand(rules, seed.0),
            Bot::Strong,
            &mut Dice::new(0),
        );
        let story = Story::of(rules, &finished, Seat::new(0));
        let moments = Moment::ALL.into_iter().filter(|&moment| story.had(moment));
        TutorialReply {
            seed,
            moments: moments.collect(),
        }
    }
}

fn reply<Request: for<'de> Deserialize<'de>, Reply: Serialize>(
    request: &Value,
    answer: impl FnOnce(Request) -> Result<Reply, String>,
) -> Result<Value, String> {
    answer(parse_request(request)?).map(|reply| to_reply(&reply))
}

fn advise(rules: &Rules, bots: &Bots, ask: &MoveRequest) -> Result<AdviseReply, String> {
    ask.check()?;
    Ok(AdviseReply {
        chosen: bot_move(rules, bots, ask)?.chosen,
        count: bots.count(ask.view.cards(), ask.view.trump),
    })
}
