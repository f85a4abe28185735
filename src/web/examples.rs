//! The Examples menu.

pub struct Example {
    pub title: &'static str,
    pub tool: &'static str,
    pub text: &'static str,
}

macro_rules! example {
    ($tool:literal, $title:literal, $file:literal) => {
        Example { tool: $tool, title: $title, text: include_str!(concat!("examples/", $file)) }
    };
}

/// What a new tab opens with.
pub const FIRST: &str = FAULTS[0].text;

pub const GROUPS: [(&str, &[Example]); 2] = [("Faults", FAULTS), ("Formats", FORMATS)];

pub fn is_one(text: &str) -> bool {
    FAULTS.iter().chain(FORMATS).any(|example| example.text == text)
}

const FAULTS: &[Example] = &[
    example!("Ansible", "pipefail dies under dash", "pipefail.yaml"),
    example!("Puppet", "A guard's array is three commands", "guard-array.pp"),
    example!("Puppet", "A pipeline as one program name", "guard-pipeline.pp"),
    example!("cloud-init", "Quotes inside quotes", "nested-quotes.yaml"),
    example!("Cluster API", "A Go template meets Jinja", "go-template.yaml"),
    example!("Terraform", "A YAML bar in an HCL list", "bar-in-list.tf"),
    example!("Kubernetes", "A bar as a script's file name", "bar-as-file.yaml"),
    example!("Kubernetes", "A fault in a later document", "later-document.yaml"),
    example!("Kubernetes", "A probe under a misspelled key", "misspelled-key.yaml"),
];

const FORMATS: &[Example] = &[
    example!("Shell", "Through ssh and sudo", "remote.txt"),
    example!("JSON argv", "Awkward arguments", "awkward.json"),
    example!("Kubernetes", "Three kinds of dollar", "dollars.yaml"),
    example!("cloud-init", "Strings and lists", "runcmd.yaml"),
    example!("Cluster API", "From a resource to the node", "kubeadm.yaml"),
    example!("Terraform", "A heredoc with variables", "local-exec.tf"),
    example!("Puppet", "When a shell is added", "exec.pp"),
    example!("Ansible", "A loop with an unknown", "loop.yaml"),
    example!("Compose", "Entrypoint and health check", "compose.yaml"),
    example!("Dockerfile", "Shell form and exec form", "forms.dockerfile"),
    example!("systemd", "Two ways to expand", "backup.service"),
    example!("GitHub Actions", "A step under bash", "workflow.yaml"),
    example!("GitLab CI", "One shell for the whole job", "pipeline.yaml"),
    example!("crontab", "An escaped percent sign", "nightly.cron"),
];
