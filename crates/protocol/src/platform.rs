//! Where the window is, and what follows from that.

use crate::request::{DesktopCommand, Request, ScriptCommand, StudioCommand};
use serde::{Deserialize, Serialize};

/// Those of our default keys that a browser has a use for.
const BROWSERS_KEYS: &str = "ctrl+n ctrl+e ctrl+f ctrl+g ctrl+shift+o ctrl+shift+v ctrl+shift+x f1 f9 f11 f12";

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Platform {
    Desktop,
    Browser,
}

impl Platform {
    pub fn can_do(self, request: &Request) -> bool {
        use StudioCommand::{RecordVideo, SavePage, Script, WriteConfig};
        match request {
            Request::Studio(SavePage) => self == Self::Browser,
            Request::Studio(RecordVideo | WriteConfig | Script(ScriptCommand::EditOutside))
            | Request::Desktop(DesktopCommand::Quit | DesktopCommand::TextSizeBy(_)) => self == Self::Desktop,
            _ => true,
        }
    }

    pub(crate) fn leaves_us(self, key: &str) -> bool {
        self == Self::Desktop || BROWSERS_KEYS.split(' ').all(|own| own != key)
    }
}
