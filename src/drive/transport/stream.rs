//! A TCP connection to the host of a URL, under TLS if its scheme asks for that.

use std::io;
use std::sync::{Arc, LazyLock};

use rustls::crypto::ring;
use rustls::pki_types::ServerName;
use rustls::{ClientConfig, RootCertStore};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_tungstenite::MaybeTlsStream;
use url::Url;

pub type Stream = MaybeTlsStream<TcpStream>;

/// Trusts the system's certificates, or those in `$SSL_CERT_FILE`.
static TLS: LazyLock<Arc<ClientConfig>> = LazyLock::new(|| {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    #[allow(
        deprecated,
        reason = "it lacks post-quantum key exchange, but is the provider that is built in"
    )]
    let provider = ring::default_provider();
    let config = ClientConfig::builder_with_provider(Arc::new(provider))
        .with_safe_default_protocol_versions()
        .expect("the default provider has the default versions")
        .with_root_certificates(roots);
    Arc::new(config.with_no_client_auth())
});

pub async fn connect(url: &Url) -> io::Result<Stream> {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    let port = url.port_or_known_default().unwrap_or_default();
    let stream = TcpStream::connect((host, port)).await?;
    stream.set_nodelay(true)?;
    if !matches!(url.scheme(), "wss" | "https") {
        return Ok(MaybeTlsStream::Plain(stream));
    }
    let name = ServerName::try_from(host.to_owned()).map_err(io::Error::other)?;
    let connector = TlsConnector::from(Arc::clone(&TLS));
    Ok(MaybeTlsStream::Rustls(
        connector.connect(name, stream).await?,
    ))
}
