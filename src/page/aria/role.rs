//! ARIA roles: the explicit one, or the one that HTML implies (HTML-AAM).

use crate::page::Node;

macro_rules! roles {
    ($($variant:ident = $name:literal $(| $alias:literal)*,)*) => {
        /// The roles that the agent tells apart.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub enum Role {
            #[default]
            Generic,
            $($variant,)*
        }

        impl Role {
            pub fn parse(name: &str) -> Option<Self> {
                match name {
                    $($name $(| $alias)* => Some(Self::$variant),)*
                    _ => None,
                }
            }

            pub fn name(self) -> &'static str {
                match self {
                    Self::Generic => "generic",
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

roles! {
    Alert = "alert",
    Article = "article",
    Button = "button",
    Cell = "cell" | "gridcell",
    Checkbox = "checkbox",
    ColumnHeader = "columnheader",
    Combobox = "combobox",
    Dialog = "dialog" | "alertdialog",
    Form = "form",
    Group = "group",
    Heading = "heading",
    Image = "img" | "image",
    Link = "link",
    Listbox = "listbox",
    ListItem = "listitem",
    Menu = "menu",
    MenuItem = "menuitem",
    MenuItemCheckbox = "menuitemcheckbox",
    MenuItemRadio = "menuitemradio",
    Option = "option",
    Progress = "progressbar",
    Radio = "radio",
    RadioGroup = "radiogroup",
    Region = "region",
    Row = "row",
    RowHeader = "rowheader",
    Search = "search",
    Searchbox = "searchbox",
    Slider = "slider",
    Spinbutton = "spinbutton",
    Status = "status" | "log",
    Switch = "switch",
    Tab = "tab",
    Table = "table" | "grid" | "treegrid",
    Textbox = "textbox",
    Toolbar = "toolbar",
    Tooltip = "tooltip",
    TreeItem = "treeitem",
}

impl Role {
    pub fn is_toggle(self) -> bool {
        matches!(self, Self::Checkbox | Self::Switch | Self::Radio | Self::MenuItemCheckbox | Self::MenuItemRadio)
    }

    /// Holds a value.
    pub fn is_field(self) -> bool {
        use Role::*;
        self.is_toggle() || matches!(self, Textbox | Searchbox | Combobox | Listbox | Slider | Spinbutton)
    }

    /// One of the things that an open list offers.
    pub fn is_option(self) -> bool {
        matches!(self, Self::Option | Self::MenuItem | Self::MenuItemCheckbox | Self::MenuItemRadio | Self::TreeItem)
    }

    pub fn is_control(self) -> bool {
        self.is_field() || self.is_option() || matches!(self, Self::Button | Self::Link | Self::Tab)
    }

    pub(in crate::page) fn is_named_by_content(self) -> bool {
        use Role::*;
        self.is_toggle()
            || self.is_option()
            || matches!(self, Button | Link | Tab | Heading | Cell | ColumnHeader | RowHeader | Tooltip)
    }
}

pub(in crate::page) fn of(node: &Node) -> Role {
    if node.is_text() {
        return Role::Generic;
    }
    let Some(explicit) = node.attribute("role") else { return implied(node) };
    // A control cannot be talked out of its role by `presentation`, nor by a word that is no role.
    let fallback = || Some(implied(node)).filter(|role| role.is_control()).unwrap_or_default();
    explicit.split_whitespace().find_map(|name| Role::parse(&name.to_ascii_lowercase())).unwrap_or_else(fallback)
}

fn implied(node: &Node) -> Role {
    match &*node.tag {
        "input" => of_input(node),
        "select" if node.has("multiple") || node.number("size").is_some_and(|rows| rows > 1.0) => Role::Listbox,
        "select" => Role::Combobox,
        "textarea" => Role::Textbox,
        _ if node.editable => Role::Textbox,
        "a" | "area" if node.has("href") || node.has("onclick") => Role::Link,
        "button" | "summary" => Role::Button,
        "article" => Role::Article,
        "dialog" => Role::Dialog,
        "fieldset" | "details" => Role::Group,
        "form" => Role::Form,
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => Role::Heading,
        "img" => Role::Image,
        "li" => Role::ListItem,
        "output" => Role::Status,
        "progress" => Role::Progress,
        "search" => Role::Search,
        "section" => Role::Region,
        "table" => Role::Table,
        "td" => Role::Cell,
        "th" if node.is("scope", "row") => Role::RowHeader,
        "th" => Role::ColumnHeader,
        "tr" => Role::Row,
        tag => of_custom_element(tag).filter(|_| node.has("tabindex")).unwrap_or_default(),
    }
}

/// A custom element may set its role through `ElementInternals`, which no script outside can read. Its name tells.
fn of_custom_element(tag: &str) -> Option<Role> {
    let role = Role::parse(tag.rsplit_once('-')?.1)?;
    (role.is_toggle() || matches!(role, Role::Button | Role::Option | Role::Tab)).then_some(role)
}

pub(super) fn of_input(node: &Node) -> Role {
    match &*node.attribute("type").unwrap_or_default().to_ascii_lowercase() {
        "button" | "submit" | "reset" | "image" | "file" => Role::Button,
        "checkbox" => Role::Checkbox,
        "radio" => Role::Radio,
        "range" => Role::Slider,
        "hidden" => Role::Generic,
        _ if node.has("list") => Role::Combobox,
        "number" => Role::Spinbutton,
        "search" => Role::Searchbox,
        _ => Role::Textbox,
    }
}
