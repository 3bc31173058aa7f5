//! The scenario driver, against a server that says whatever a scenario tells it to.

mod asides;
mod canned;
mod credentials;
mod crowds;
mod evidence;
mod faults;
mod language;
mod mistakes;
mod polling;
mod puppet;
mod servers;
mod simulation;
mod table;
mod transports;
mod watches;
mod web;
