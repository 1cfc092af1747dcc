//! A way to a database on loopback that takes as long as a network would, and counts round trips.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::channel;
use std::thread::{sleep, spawn};
use std::time::{Duration, Instant};

pub struct Link {
    pub port: u16,
    round_trips: Arc<AtomicUsize>,
}

impl Link {
    /// Half of `round_trip` is added each way.
    pub fn to(database: u16, round_trip: Duration) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let link = Self { port: listener.local_addr().unwrap().port(), round_trips: Arc::default() };
        let round_trips = link.round_trips.clone();
        spawn(move || {
            for near in listener.incoming().flatten() {
                let (near, far) =
                    (Arc::new(near), Arc::new(TcpStream::connect(("127.0.0.1", database)).unwrap()));
                let was_answered = Arc::new(AtomicBool::new(true));
                let (is_answered, round_trips) = (was_answered.clone(), round_trips.clone());
                // Whatever is sent before any answer has come back is part of one round trip.
                let count = move || {
                    _ = round_trips
                        .fetch_add(was_answered.swap(false, Ordering::SeqCst).into(), Ordering::SeqCst)
                };
                pass_on(near.clone(), far.clone(), round_trip / 2, count, || ());
                pass_on(far, near, round_trip / 2, || (), move || is_answered.store(true, Ordering::SeqCst));
            }
        });
        link
    }

    pub fn round_trips(&self) -> usize {
        self.round_trips.load(Ordering::SeqCst)
    }
}

fn pass_on(
    from: Arc<TcpStream>,
    to: Arc<TcpStream>,
    delay: Duration,
    on_leaving: impl Fn() + Send + 'static,
    on_arrival: impl Fn() + Send + 'static,
) {
    let (send, underway) = channel();
    spawn(move || {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(length @ 1..) = (&*from).read(&mut buffer) {
            on_leaving();
            let _ = send.send((Instant::now() + delay, buffer[..length].to_vec()));
        }
    });
    spawn(move || {
        to.set_nodelay(true).unwrap();
        for (due, bytes) in underway {
            sleep(due.saturating_duration_since(Instant::now()));
            on_arrival();
            let _ = (&*to).write_all(&bytes);
        }
        let _ = to.shutdown(Shutdown::Both);
    });
}
