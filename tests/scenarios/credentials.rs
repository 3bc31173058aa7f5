//! No credential reaches a report, whichever command writes it.

use super::canned::Canned;
use super::puppet::scenario;
use crate::support::Folder;

const BLOCK: &str = "```yaml
server:
  tolerance: 10ms
  crowd: {players: [ana], start: ana connects, actions: {logs in: 1}}
  sequences:
    logs in:
      - $me requests: /x
      - $me gets next: {status: 500}
```
";

#[test]
fn none_in_the_address_or_under_a_usual_name_is_shown() {
    let body = r#"{"sessionId":"HUSHsession","client_secret":"HUSHclient","token":{"value":"HUSHnested"},
        "tokens":["HUSHlisted"],"next":"/play?api-key=HUSHlinked","echo":"HUSHquery","name":"alexandra"}"#;
    let server = Canned {
        response: format!(
            "HTTP/1.1 200 OK\r\nSet-Cookie: a=HUSHcookie; Domain=game.invalid\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        ),
        ..Canned::default()
    };
    let url = server.start().replace("//", "//HUSHlogin:HUSH@") + "/play?t=HUSHquery";
    let folder = Folder::new();
    folder.write(
        "spec/rules.md",
        BLOCK.to_owned() + &scenario("login", "ana connects\nana logs in"),
    );
    for command in ["check", "simulate --runs 1", "load --tables 1 --think-ms 0"] {
        for format in ["text", "json"] {
            let words =
                format!("{command} --server '{url}' --format {format} --html r.html --junit r.xml");
            (folder.shell(&words).exits(1).says("alexandra")).never_says("HUSH");
        }
        assert!(!(folder.read("r.html") + &folder.read("r.xml")).contains("HUSH"));
        let unsound = url.replace("ws:", "ftp:");
        let run = folder.shell(&format!("{command} --server '{unsound}'"));
        run.exits(2)
            .complains("not a WebSocket address")
            .never_says("HUSH");
    }
    folder.write("renuncio.toml", format!("server = '{url}'"));
    folder
        .shell("check")
        .exits(1)
        .says("Rerun")
        .never_says("--server");
}
