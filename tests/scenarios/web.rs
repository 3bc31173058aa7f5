//! A server with a login over HTTP, Socket.IO, and a bare WebSocket that speaks bytes.
//!
//! It writes and compares the packets as text, so it shares no code with the driver.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;
use tokio_tungstenite::tungstenite::protocol::Role;
use tokio_tungstenite::tungstenite::{Message, WebSocket};

pub const COOKIE: &str = "c00kie-0f-the-day";
pub const TICKET: &str = "t1cket-to-ride";

/// Listens until the test process ends. Returns its address.
pub fn start() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            std::thread::spawn(move || serve(stream));
        }
    });
    url
}

/// As `{method, target, headers, body}`.
pub fn read_request(stream: &TcpStream) -> Option<Value> {
    let mut reader = BufReader::new(stream);
    let lines = reader.by_ref().lines().map_while(Result::ok);
    let lines: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let mut words = lines.first()?.split(' ');
    let mut request = json!({"method": words.next(), "target": words.next(), "headers": {}});
    for (name, value) in lines[1..].iter().filter_map(|line| line.split_once(": ")) {
        request["headers"][name.to_lowercase()] = value.into();
    }
    let length = request["headers"]["content-length"].as_str().unwrap_or("0");
    let mut body = vec![0; length.parse().ok()?];
    reader.read_exact(&mut body).ok()?;
    request["body"] = String::from_utf8(body).ok()?.into();
    Some(request)
}

fn serve(mut stream: TcpStream) -> Option<()> {
    stream.set_nodelay(true).ok()?;
    let request = read_request(&stream)?;
    let (target, headers) = (request["target"].as_str()?, &request["headers"]);
    let key = headers["sec-websocket-key"].as_str();
    if let Some(key) = key.filter(|_| target != "/private") {
        let protocol = match headers["sec-websocket-protocol"].as_str() {
            Some(offered) => format!("Sec-WebSocket-Protocol: {}\r\n", offered.split(',').next()?),
            None => String::new(),
        };
        let accept = derive_accept_key(key.as_bytes());
        let head = format!(
            "HTTP/1.1 101 Switching\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\
             Sec-WebSocket-Accept: {accept}\r\n{protocol}\r\n"
        );
        stream.write_all(head.as_bytes()).ok()?;
        let socket = WebSocket::from_raw_socket(stream, Role::Server, None);
        return match target {
            "/socket.io/?EIO=4&transport=websocket" => socket_io(socket, &request),
            _ => echo(socket, &request),
        };
    }
    let (head, body) = match (target, target.strip_prefix("/go?to=")) {
        (_, Some(to)) => (
            format!("302 Found\r\nLocation: {to}\r\nSet-Cookie: seen=yes"),
            json!("moved"),
        ),
        ("/login", _) => (
            format!("200 OK\r\nSet-Cookie: sid={COOKIE}; HttpOnly; Path=/"),
            json!({"ticket": TICKET}),
        ),
        ("/private", _) => ("401 Unauthorized".into(), json!({"error": "log in"})),
        _ => ("200 OK".into(), request.clone()),
    };
    let length = body.to_string().len();
    let response = format!("HTTP/1.1 {head}\r\nContent-Length: {length}\r\n\r\n{body}");
    stream.write_all(response.as_bytes()).ok()
}

/// Tells the client its request, then sends every message back.
fn echo(mut socket: WebSocket<TcpStream>, request: &Value) -> Option<()> {
    socket.send(Message::text(request.to_string())).ok()?;
    loop {
        let message = socket.read().ok()?;
        socket.send(message).ok()?;
    }
}

fn socket_io(mut socket: WebSocket<TcpStream>, request: &Value) -> Option<()> {
    socket
        .send(Message::text(r#"0{"sid":"e1","pingInterval":25000}"#))
        .ok()?;
    let welcome = format!(r#"40/table,{{"ticket":"{TICKET}"}}"#);
    let cookie = format!(r#"42/table,["cookie",{}]"#, request["headers"]["cookie"]);
    loop {
        let packet = socket.read().ok()?.into_text().ok()?;
        let asked = packet
            .strip_prefix("42/table,")
            .and_then(|rest| rest.split_once('['));
        let replies = match (packet.as_str(), asked) {
            (packet, _) if packet == welcome => {
                vec![r#"40/table,{"sid":"s1"}"#.into(), cookie.clone()]
            }
            (packet, _) if packet.starts_with("40") => {
                vec![r#"44/table,{"message":"no ticket"}"#.into()]
            }
            ("3", _) => vec![r#"42/table,["alive"]"#.into()],
            (r#"43/table,9["yes"]"#, _) => vec![r#"42/table,["agreed"]"#.into()],
            (_, Some(("", r#""beat"]"#))) => vec!["2".into()],
            (_, Some(("", r#""ask"]"#))) => vec![r#"42/table,9["sure?"]"#.into()],
            (_, Some(("", r#""kick"]"#))) => vec!["41/table,".into()],
            (_, Some(("", r#""photo"]"#))) => {
                let event = r#"451-/table,["photo",{"_placeholder":true,"num":0}]"#;
                socket.send(Message::text(event)).ok()?;
                socket.send(Message::binary(vec![0xff, 0x00])).ok()?;
                continue;
            }
            (_, Some((id, r#""add",1,2]"#))) if !id.is_empty() => vec![format!("43/table,{id}[3]")],
            _ => continue,
        };
        (replies.into_iter())
            .try_for_each(|reply: String| socket.send(Message::text(reply)).ok())?;
    }
}
