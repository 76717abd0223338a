//! HTTP authentication: the task's for its own origins, and the command line's for its proxy.

use std::cell::RefCell;
use std::collections::BTreeSet;

use serde_json::json;

use crate::hosts::worker::chrome::cdp::{Challenged, Resource, Target};
use crate::hosts::worker::run::lifecycle;
use crate::hosts::worker::session::{self, Session};
use crate::state::Stop;
use crate::task::Credentials;

thread_local! {
    /// A request that is challenged twice by one party was given the wrong password.
    static ANSWERED: RefCell<BTreeSet<(String, bool)>> = RefCell::default();
}

pub fn answer(source: &Target, Challenged { request_id, frame_id, resource_type, auth_challenge }: Challenged) {
    let (is_proxy, origin) = (auth_challenge.source == "Proxy", auth_challenge.origin);
    let is_first = ANSWERED.with_borrow_mut(|answered| answered.insert((request_id.clone(), is_proxy)));
    let credentials = session::live(|session| credentials(session, is_proxy, &origin)).flatten();
    let is_hosted = session::live(|session| session.options.is_hosted) == Some(true);
    let response = match &credentials {
        Some(Credentials { user, password }) if is_first => {
            json!({ "response": "ProvideCredentials", "username": user, "password": password })
        }
        // The browser asks the person who started the run.
        None if !is_hosted => json!({ "response": "Default" }),
        _ => json!({ "response": "CancelAuth" }),
    };
    let is_refused = response["response"] == "CancelAuth";
    drop(source.send("Fetch.continueWithAuth", json!({ "requestId": request_id, "authChallengeResponse": response })));
    let is_top = session::tab(source.tab_id, |tab| tab.top_frame == frame_id) == Some(true);
    if is_refused && is_top && matches!(resource_type, Resource::Document) {
        lifecycle::end(Stop::SignIn(match (is_proxy, credentials.is_some()) {
            (true, false) => "the proxy asks for a password (407); give --proxy a user, as in http://USER@HOST:PORT, and set SUREFOOT_PROXY_PASSWORD".into(),
            (true, true) => "the proxy refused the password (407); check the user in --proxy, and SUREFOOT_PROXY_PASSWORD".into(),
            (false, false) => format!("{origin} asks for HTTP authentication (401); give \"http_auth\" in the task, which is sent only to \"url\" and \"origins\""),
            (false, true) => format!("{origin} refused the user and password (401); check \"http_auth\""),
        }));
    }
}

fn credentials(session: &Session, is_proxy: bool, origin: &str) -> Option<Credentials> {
    if is_proxy {
        return session.secrets.proxy.clone();
    }
    let task = session.run.task();
    let Credentials { user, password } = task.http_auth.as_ref().filter(|_| task.lists_url(origin))?;
    let reveal = |template: &str| session.secrets.reveal(&task.render(template));
    Some(Credentials { user: reveal(user), password: reveal(password) })
}
