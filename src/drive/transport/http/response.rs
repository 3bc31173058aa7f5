//! A response, and the frame that it becomes.

use std::io::{self, Read};

use encoding_rs::{Encoding, UTF_8};
use flate2::read::{DeflateDecoder, MultiGzDecoder, ZlibDecoder};
use hyper::HeaderMap;
use hyper::header::{CONTENT_ENCODING, CONTENT_TYPE};
use serde_json::json;

use super::super::MAX_MESSAGE_BYTES;
use super::super::codec::{Codec, Received};
use super::{headers_as_json, text_of};

/// Bounds the work on a body that is compressed many times over.
const MAX_CODINGS: usize = 5;

#[derive(Debug, Default)]
pub struct Response {
    pub status: u16,
    /// The words after the status, if they are not the usual ones.
    pub reason: Option<String>,
    /// With the trailers.
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Response {
    /// Undoes `Content-Encoding`. The body stays as it is if that fails.
    pub(super) fn decompress(&mut self) -> Result<(), String> {
        let lines = self.headers.get_all(CONTENT_ENCODING).iter();
        let codings = Vec::from_iter(lines.map(text_of)).join(",").to_lowercase();
        for coding in codings.rsplit(',').map(str::trim).take(MAX_CODINGS) {
            let plain = decompressed(coding, &self.body);
            let plain = plain.map_err(|cause| format!("a body that is not {coding}: {cause}"))?;
            match plain {
                Some(plain) if plain.len() > MAX_MESSAGE_BYTES => {
                    return Err("a body of over 16 MiB".into());
                }
                Some(plain) => self.body = plain,
                None => {}
            }
        }
        Ok(())
    }

    /// `status`, `headers`, and the body as `json`, `text` or `hex`.
    pub fn frame(&self) -> Received {
        let kind = self.headers.get(CONTENT_TYPE).map(text_of);
        let kind = kind.unwrap_or_default().to_lowercase();
        let label = kind
            .split(';')
            .find_map(|it| it.trim().strip_prefix("charset="));
        let charset = label.and_then(|it| Encoding::for_label(it.trim_matches('"').as_bytes()));
        // Servers that name another charset by default mostly send UTF-8 all the same.
        let text = [Some(UTF_8), charset]
            .into_iter()
            .flatten()
            .find_map(|charset| {
                charset.decode_without_bom_handling_and_without_replacement(&self.body)
            });
        let (key, mut body) = match text {
            _ if kind.contains("msgpack") => ("json", Codec::MessagePack.decode(&self.body)),
            Some(text) => match Received::of_json(text.trim_start_matches('\u{feff}')) {
                Some(json) => ("json", json),
                None => ("text", Received::of_text(&text)),
            },
            None => {
                let mut bytes = Received::opaque(&self.body);
                bytes.value = bytes.value["hex"].take();
                ("hex", bytes)
            }
        };
        let reasons = self.reason.iter().map(|reason| json!({"reason": reason}));
        body.asides.extend(reasons);
        let headers = headers_as_json(&self.headers);
        Received {
            value: json!({"status": self.status, key: body.value, "headers": headers}),
            bytes: self.body.len(),
            ..body
        }
    }
}

/// `None` for a coding that is unknown, which a browser ignores too.
fn decompressed(coding: &str, body: &[u8]) -> io::Result<Option<Vec<u8>>> {
    let reader: Box<dyn Read> = match (coding, body) {
        (_, []) => return Ok(None),
        ("gzip" | "x-gzip", _) => Box::new(MultiGzDecoder::new(body)),
        // The name is meant for zlib's format, whose first byte ends in 8. Some leave its wrapper off.
        ("deflate", [first, ..]) if first & 0x0f == 8 => Box::new(ZlibDecoder::new(body)),
        ("deflate", _) => Box::new(DeflateDecoder::new(body)),
        ("br", _) => Box::new(brotli_decompressor::Decompressor::new(body, 4096)),
        ("zstd", _) => {
            Box::new(ruzstd::decoding::StreamingDecoder::new(body).map_err(io::Error::other)?)
        }
        _ => return Ok(None),
    };
    let mut plain = Vec::new();
    (reader.take(MAX_MESSAGE_BYTES as u64 + 1)).read_to_end(&mut plain)?;
    Ok(Some(plain))
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use serde_json::Value;

    use super::*;

    fn frame(name: &'static str, value: &str, body: Vec<u8>) -> Result<Value, String> {
        let mut response = Response {
            body,
            ..Response::default()
        };
        response.headers.insert(name, value.parse().unwrap());
        response.decompress().map(|()| response.frame().value)
    }

    /// The bytes are those of Node's `zlib`, and of the `zstd` program.
    #[test]
    fn a_compressed_body_is_read() {
        for (coding, digits) in [
            ("gzip", "1f8b08000000000000038b368f05003e95751a03000000"),
            ("deflate", "789c8b368f050001df00f0"),
            ("deflate", "8b368f0500"),
            ("br", "0b01805b375d03"),
            ("deflate, BR", "0b0580789c8b368f050001df00f003"),
            ("zstd", "28b52ffd04581900005b375d462dabff"),
            ("identity", "5b375d"),
        ] {
            let frame = frame("content-encoding", coding, hex::decode(digits).unwrap());
            assert_eq!(frame.unwrap()["json"], json!([7]), "{coding}");
        }
    }

    #[test]
    fn a_body_that_is_spoilt_or_swells_past_the_limit_is_refused() {
        let refusal = |body| frame("content-encoding", "gzip", body).unwrap_err();
        assert!(refusal(b"[7]".into()).contains("not gzip"));
        let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        packer.write_all(&vec![0; 1 << 20]).unwrap();
        assert!(refusal(packer.finish().unwrap().repeat(17)).contains("over 16 MiB"));
    }

    #[test]
    fn text_is_read_in_its_charset() {
        let body = |kind| frame("content-type", kind, b"a\xf1o".into()).unwrap();
        assert_eq!(body("text/html; charset=\"ISO-8859-1\"")["text"], "año");
        assert_eq!(body("image/png")["hex"], "61f16f");
    }
}
