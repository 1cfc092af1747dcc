//! A PostgreSQL of one's own on loopback, made with the `initdb` and `pg_ctl` on the path.

use std::net::TcpListener;
use std::os::unix::fs::MetadataExt;
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// It stops when this is dropped.
pub struct Cluster {
    pub url: String,
    pub port: u16,
    home: TempDir,
    /// PostgreSQL refuses to run as root.
    is_root: bool,
}

impl Cluster {
    pub fn start() -> Self {
        let port =
            TcpListener::bind("127.0.0.1:0").and_then(|free| free.local_addr()).expect("a free port").port();
        let home = TempDir::new().expect("a temporary folder");
        let is_root = home.path().metadata().is_ok_and(|folder| folder.uid() == 0);
        assert!(
            !is_root
                || Command::new("chown")
                    .arg("postgres")
                    .arg(home.path())
                    .status()
                    .is_ok_and(|it| it.success())
        );
        let url = format!("postgres://tillgate@127.0.0.1:{port}/postgres?sslmode=disable");
        let cluster = Self { url, port, home, is_root };
        assert!(cluster.run("initdb", &["-U", "tillgate", "-A", "trust", "-E", "UTF8", "--no-sync"]));
        cluster.resume();
        cluster
    }

    /// `mode` is `fast`, or `immediate` for a crash. Gives whether it was running.
    pub fn stop(&self, mode: &str) -> bool {
        self.run("pg_ctl", &["-m", mode, "stop"])
    }

    pub fn resume(&self) {
        let options = format!("-h 127.0.0.1 -p {} -k ''", self.port);
        assert!(self.run("pg_ctl", &["-l", "log", "-o", &options, "start"]));
    }

    fn run(&self, program: &str, arguments: &[&str]) -> bool {
        let mut command = Command::new(if self.is_root { "runuser" } else { program });
        if self.is_root {
            command.args(["-u", "postgres", "--", program]);
        }
        command.args(["-D", "data"]).args(arguments).current_dir(&self.home).stdout(Stdio::null());
        command.status().is_ok_and(|status| status.success())
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        self.stop("immediate");
    }
}
