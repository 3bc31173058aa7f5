//! `--moderator`, the one way to that right outside test control.

use serde_json::json;

use super::stage::Server;
use crate::support::Folder;

#[test]
fn only_the_account_named_at_the_start_may_moderate() {
    let folder = Folder::new();
    let register = json!({"type": "register", "username": "judge", "password": "correct horse"});
    let token = Server::start(&folder, &[]).connect().ask(register)["token"].take();
    let close_season = json!({"type": "close_season"});
    {
        let server = Server::with_flags(&folder, &["--db", "game.db", "--moderator", "judge"]);
        assert_eq!(
            server.guest().0.ask(close_season.clone())["code"],
            "forbidden"
        );
        assert_eq!(
            server.resume(&token).0.ask(close_season.clone())["type"],
            "ok"
        );
    }
    let server = Server::start(&folder, &[]);
    assert_eq!(
        server.resume(&token).0.ask(close_season)["code"],
        "forbidden"
    );
    drop(server);
    folder
        .shell("serve --listen 0 --db game.db --moderator nobody")
        .exits(2)
        .complains("nobody");
}
