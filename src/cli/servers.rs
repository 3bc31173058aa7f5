//! The flags that say which server is under test.

use super::Context;
use crate::base::error::Error;
use crate::drive::{Clock, Outside, Server, Suite};
use crate::project::{GameChoice, Harness, Owner};

#[derive(clap::Args)]
pub struct ServerArgs {
    /// Test this running server
    #[arg(long, value_name = "URL")]
    server: Option<String>,
    /// Test a server that this command starts on $PORT
    #[arg(long, value_name = "CMD", conflicts_with = "server")]
    server_cmd: Option<String>,
    /// Reach the server through this bridge: `colyseus`, or a command that speaks JSON lines
    #[arg(long, value_name = "CMD")]
    client: Option<String>,
    /// Send HTTP requests to this base URL, not to the server's own address
    #[arg(long, value_name = "URL")]
    http: Option<String>,
    /// Use the wall clock, skipping scenarios of over two minutes
    #[arg(long)]
    realtime: bool,
}

impl ServerArgs {
    /// The server under test: the one that is named, or else ours.
    pub fn server(
        &self,
        context: &Context,
        harness: &Harness<'_>,
        plants: &[String],
    ) -> Result<Option<Server>, Error> {
        let outside = self.outside(context, plants)?;
        let has_scenarios = context
            .project
            .spec
            .decisions
            .iter()
            .any(|decision| !decision.scenarios.is_empty());
        if outside.is_some() || harness.tests_outsiders() || !has_scenarios {
            return Ok(outside);
        }
        harness.server(plants).map(Some)
    }

    /// The server that a flag or `renuncio.toml` names.
    pub fn outside(&self, context: &Context, plants: &[String]) -> Result<Option<Server>, Error> {
        let config = &context.config;
        let outside = |target| Outside {
            target,
            client: self.client.clone().or(config.client.clone()),
            http: self.http.clone(),
        };
        let named = |url: &Option<String>, command: &Option<String>| {
            let url = url.clone().map(|url| Server::Url(outside(url)));
            url.or(command.clone().map(|line| Server::Command(outside(line))))
        };
        let outside = named(&self.server, &self.server_cmd)
            .or_else(|| named(&config.server, &config.server_cmd));
        match outside {
            Some(_) if !plants.is_empty() => Err(Error::new(
                "--plant changes only the built-in engine and server, so it cannot go with an outside server",
            )),
            None if self.client.is_some() || self.http.is_some() => Err(Error::new(
                "--client and --http go with --server or --server-cmd",
            )),
            outside => Ok(outside),
        }
    }

    pub fn is_flagged(&self) -> bool {
        self.server.is_some() || self.server_cmd.is_some()
    }

    /// The game at the table of the server that is named, if the documents have one.
    pub fn table(
        &self,
        context: &Context,
        harness: &Harness<'_>,
    ) -> Result<Option<GameChoice>, Error> {
        let is_planted = !harness.rerun.plants.is_empty();
        let server = match is_planted && !self.is_flagged() {
            true => None,
            false => self.outside(context, &harness.rerun.plants)?,
        };
        match server.filter(|server| harness.has_table(server)) {
            Some(server) => {
                let flags = self.words(Some(&server));
                harness.table_game(&server, self.clock(), &flags).map(Some)
            }
            None if self.is_flagged() => Err(Error::new(
                "to play games on a server, the server block needs a `table`, as docs/tables.md shows",
            )),
            None => Ok(None),
        }
    }

    pub fn clock(&self) -> Clock {
        if self.realtime {
            Clock::Real
        } else {
            Clock::Virtual
        }
    }

    /// The words that give a rerun the same server and clock, with their credentials masked.
    pub fn words(&self, server: Option<&Server>) -> Vec<String> {
        let mut words = Vec::new();
        if let Some((server, outside)) = server.zip(server.and_then(Server::outside)) {
            let flag = if server.is_command() {
                "--server-cmd"
            } else {
                "--server"
            };
            let is_flagged = self.is_flagged();
            let flags = [
                (flag, Some(&outside.target), is_flagged),
                ("--client", outside.client.as_ref(), self.client.is_some()),
                ("--http", outside.http.as_ref(), true),
            ];
            for (flag, value, is_flagged) in flags {
                let Some(value) = value else { continue };
                let shown = server.hide(value);
                // A rerun finds the whole of it in renuncio.toml.
                if is_flagged || shown == *value {
                    words.extend([flag.to_owned(), shown]);
                }
            }
        }
        words.extend(self.realtime.then(|| "--realtime".to_owned()));
        words
    }
}

/// Which server `simulate` and `load` send their crowds to.
#[derive(clap::Args)]
pub struct CrowdArgs {
    #[command(flatten)]
    pub server: ServerArgs,
    /// Allow a server that is not on this machine
    #[arg(long)]
    allow_remote: bool,
    /// Test Renuncio's own Cuatrola server, whatever the project is
    #[arg(long, conflicts_with_all = ["server", "server_cmd"])]
    built_in: bool,
    /// Pass though an action was never taken, or a watch or an invariant had nothing to judge
    #[arg(long)]
    no_strict: bool,
}

impl CrowdArgs {
    pub fn is_strict(&self, context: &Context) -> bool {
        !(self.no_strict || context.config.no_strict)
    }

    /// The user's server with the document's steps, or `None` for our own server.
    pub fn outside(
        &self,
        context: &Context,
        plants: &[String],
    ) -> Result<Option<(Suite, Server)>, Error> {
        if self.built_in {
            return Ok(None);
        }
        let suite = Suite::compile(&context.project.spec)?;
        let Some(server) = self.server.outside(context, plants)? else {
            let is_ours = !suite.has_crowd()
                && context.config.engine.is_none()
                && context.project.server_owner() == Owner::Server;
            return match is_ours || !plants.is_empty() {
                true => Ok(None),
                false => Err(Error::new(
                    "name your server with --server-cmd or --server, or give --built-in for Renuncio's own",
                )),
            };
        };
        match suite.remote_host(&server)? {
            Some(host) if !self.allow_remote => Err(Error::new(format!(
                "{host} is not this machine: give --allow-remote if you may send it a crowd"
            ))),
            _ => Ok(Some((suite, server))),
        }
    }

    /// The words that give a rerun the same server.
    pub fn words(&self, server: Option<&Server>) -> Vec<String> {
        let flags = [
            (self.allow_remote, "--allow-remote"),
            (self.built_in, "--built-in"),
        ];
        let given = flags.into_iter().filter(|(is_given, _)| *is_given);
        let mut words = self.server.words(server);
        words.extend(given.map(|(_, flag)| flag.to_owned()));
        words
    }
}
