//! Requests one after another, on a connection that is kept for as long as the server keeps it.

use std::cell::RefCell;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, ready};

use super::line::Line;
use super::tap::{Progress, Tap};
use super::{Cause, Cookies, Request, Response};

type Flight = Pin<Box<dyn Future<Output = Result<(Line, Response), Cause>>>>;

#[derive(Default)]
pub struct Lane {
    idle: Option<Line>,
    flight: Option<Flight>,
    /// Of the request in flight, once it has a connection.
    tap: Rc<RefCell<Option<Tap>>>,
}

impl Lane {
    pub fn start(&mut self, request: Request, cookies: Cookies) {
        let mut kept = self.idle.take().filter(Line::can_be_reused);
        let tap = Rc::clone(&self.tap);
        self.flight = Some(Box::pin(async move {
            loop {
                let is_reused = kept.is_some();
                let mut line = match kept.take() {
                    Some(line) => line,
                    None => Line::open(&request.url).await?,
                };
                tap.replace(Some(line.tap.clone()));
                let response = line.exchange(&request, &cookies).await;
                tap.take();
                match response {
                    // The server closed it as idle just then. A browser too tries again.
                    Err(_) if is_reused && line.tap.progress() < Progress::Answered => {}
                    response => return Ok((line, response?)),
                }
            }
        }));
    }

    /// Pending for ever if no request is in flight.
    pub fn poll(&mut self, context: &mut Context<'_>) -> Poll<Result<Response, Cause>> {
        let Some(flight) = &mut self.flight else {
            return Poll::Pending;
        };
        let landed = ready!(flight.as_mut().poll(context));
        self.flight = None;
        Poll::Ready(landed.map(|(line, response)| {
            self.idle = Some(line);
            response
        }))
    }

    pub fn is_busy(&self) -> bool {
        self.flight.is_some()
    }

    /// Some of a request is still to be written.
    pub fn is_writing(&self) -> bool {
        let tap = self.tap.borrow();
        self.is_busy()
            && tap
                .as_ref()
                .is_none_or(|it| it.progress() < Progress::Written)
    }

    /// A request is out, and not a byte of its response has come.
    pub fn is_held(&self) -> bool {
        let tap = self.tap.borrow();
        tap.as_ref()
            .is_some_and(|it| it.progress() == Progress::Written && it.is_quiet())
    }
}
