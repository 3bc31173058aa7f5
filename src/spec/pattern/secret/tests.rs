use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde_json::{Value, json};

use super::{Doubt, Pack};

fn pack_of(secrets: &Value) -> Pack {
    let mut pack = Pack::default();
    for secret in secrets.as_array().unwrap() {
        pack.add(secret);
    }
    pack
}

fn deck(ranks: &str, suits: &str) -> Value {
    let suit = |suit| ranks.chars().map(move |rank| format!("{rank}{suit}"));
    suits.chars().flat_map(suit).collect()
}

/// The secrets that are mentioned with this doubt, each once.
fn found(pack: &Pack, value: &Value, doubt: Option<Doubt>) -> Value {
    let mut found = Vec::new();
    pack.search(value, &mut |mention| {
        let secret = pack.get(mention.secret).clone();
        if mention.doubt == doubt && !found.contains(&secret) {
            found.push(secret);
        }
    });
    found.into()
}

#[test]
fn a_card_is_found_in_each_usual_spelling() {
    let pack = pack_of(&deck("23456789TJQKA", "SHDC"));
    let spellings = json!([
        ["qs", "th"], ["Qs", "10h"], ["SQ", "H10"], ["Q♠", "10♥"], ["♤Q", "♡T"], ["Q♠️", "10♥️"],
        ["🂭", "🂺"], "Q♠10♥", "qs th", "they hold QS, 10H.", "qs-th", {"qs": 1, "th": 0},
        ["queen of spades", "Ten of Hearts"], ["queenOfSpades", "HEARTS_10"],
        ["/img/queen_of_spades.png", "/img/10H.svg"], [["Q", "S"], [10, "h"]],
        [{"rank": "Q", "suit": "S"}, {"suit": "hearts", "value": 10, "down": true}],
        [{"Rank": 12, "Suit": "Spades"}, {"r": "ten", "s": "♥"}],
        r#"[{"rank":"Q","suit":"S"},{"rank":"T","suit":"H"}]"#,
    ]);
    for spelling in spellings.as_array().unwrap() {
        let shown = json!({ "other": spelling });
        assert_eq!(found(&pack, &shown, None), json!(["QS", "TH"]), "{shown}");
    }
    let run = found(&pack, &json!("2c10hqsAD"), None);
    assert_eq!(run, json!(["2C", "TH", "QS", "AD"]));
    let short = found(&pack, &json!("QSJS"), Some(Doubt::Run));
    assert_eq!(short, json!(["QS", "JS"]));
    assert_eq!(found(&pack, &json!({"topCard": "as"}), None), json!(["AS"]));
}

#[test]
fn a_secret_may_itself_be_written_in_any_way() {
    for (secret, shown) in [
        (json!({"rank": 14, "suit": "spades"}), json!("A♠")),
        (
            json!({"rank": 7, "suit": 2}),
            json!({"suit": 2, "rank": "7"}),
        ),
        (json!([7, "c"]), json!("7C")),
        (json!("r-skip"), json!({"color": "red", "value": "Skip"})),
        (json!("r-5"), json!("drew r-5.")),
        (json!("duke"), json!(["Duke"])),
        (json!({"kind": "spy"}), json!([{"kind": "spy", "seat": 1}])),
        (json!(17), json!({"theirHand": [17]})),
        (json!(17), json!({"next_card": 17.0})),
        (json!(918_273), json!("/t?seed=918273")),
    ] {
        let secrets = json!([secret]);
        assert_eq!(found(&pack_of(&secrets), &shown, None), secrets, "{shown}");
    }
}

#[test]
fn an_ordinary_word_is_no_card() {
    let shown = json!({
        "ts": 1_798_884_247, "lang": "th", "types": ["js", "ts"], "file": "app.js", "who": "seat-2",
        "note": "As soon as Ana asks, cast a hack. Ah, 3 hearts and a spade are left",
        "at": "2027-01-02T10:04:07Z", "countries": ["CA", "HK"], "round": "hand 2",
    });
    let units = json!({"wait": "5s", "alt-svc": "h3=\":443\"", "mode": "3d", "left": "2h5s"});
    for (suits, shown) in [("SHDC", &shown), ("shdc", &shown), ("SHDC", &units)] {
        let pack = pack_of(&deck("23456789TJQKA", suits));
        pack.search(shown, &mut |mention| panic!("{}", mention.path()));
    }
    let pack = pack_of(&json!(["as", "js"]));
    let shown = json!({"ts": 1, "note": "such as app.js"});
    assert_eq!(found(&pack, &shown, None), json!([]));
    assert_eq!(found(&pack, &json!(["as"]), None), json!(["as"]));
    // A secret that is no card is no company for one.
    let pack = pack_of(&json!(["AS", "play"]));
    assert_eq!(
        found(&pack, &json!("play as you like"), None),
        json!(["play"])
    );
}

#[test]
fn another_card_is_not_taken_for_the_secret() {
    for (secret, shown) in [
        (
            json!("2b"),
            json!(["12b", "2bc", "2a", {"rank": 2, "suit": "a"}]),
        ),
        (json!("14r"), json!("1r")),
        (json!("blue-5"), json!({"color": "black", "value": 5})),
        (
            json!({"rank": 7, "suit": "h", "id": 1}),
            json!({"rank": 7, "suit": "h", "id": 2}),
        ),
        (json!(7), json!({"hand": 7, "hands": [7, 6], "cards": [7]})),
    ] {
        let pack = pack_of(&json!([secret]));
        assert_eq!(found(&pack, &shown, None), json!([]), "{shown}");
    }
}

#[test]
fn only_what_looks_like_a_random_id_gets_the_benefit_of_the_doubt() {
    let pack = pack_of(&json!(["KH", "2H", "3H"]));
    for id in ["KH-x7Kq9P", "é Z5jdHi6B_KH.", "aB+KH/cD3=="] {
        assert_eq!(found(&pack, &json!(id), None), json!([]), "{id}");
    }
    for plain in ["top1-KH", "/img/cards/KH.png", "Z5jdHi6B KH", "KH-2H-3H"] {
        assert_eq!(found(&pack, &json!(plain), None)[0], "KH", "{plain}");
    }
}

#[test]
fn no_random_id_is_surely_a_card() {
    let mut dice = ChaCha8Rng::seed_from_u64(1);
    let base64: Vec<char> = ('a'..='z')
        .chain('A'..='Z')
        .chain('0'..='9')
        .chain(['-', '_'])
        .collect();
    for pack in [deck("12345", "abc"), deck("23456789TJQKA", "SHDC")].map(|it| pack_of(&it)) {
        for _ in 0..3000 {
            let hex = format!("{:016x}", dice.next_u64());
            let uuid = [&hex[..8], &hex[8..12], &hex[12..], &hex[2..6], &hex[4..]].join("-");
            let nano: String = (0..21)
                .map(|_| base64[dice.next_u32() as usize % 64])
                .collect();
            let ids = json!([uuid, nano, &hex[..4], format!("#{}", &hex[..6])]);
            assert_eq!(found(&pack, &ids, None), json!([]), "{ids}");
        }
    }
}

#[test]
fn a_few_cards_show_what_the_deck_holds() {
    let mut pack = pack_of(&json!(["10h", "Ks", "wild"]));
    pack.complete();
    let all: Vec<&Value> = (0..pack.len()).map(|secret| pack.get(secret)).collect();
    assert_eq!(json!(all), json!(["10h", "Ks", "wild", "10s", "Kh"]));
}

proptest::proptest! {
    #[test]
    fn no_text_makes_the_search_panic(text in "[AQ10hS♠🂭é\u{FE0F} _:of\\[\"-]{0,12}") {
        let mut pack = pack_of(&json!(["QS", "A♠", "r-5", "", 7, text]));
        pack.complete();
        pack.search(&json!([text, format!("a {text}1")]), &mut |mention| drop(mention.path()));
    }
}
