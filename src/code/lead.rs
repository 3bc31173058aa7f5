//! The document leads: it picks a move, and the subject takes it or refuses it.
