//! The part of the Kubernetes API that Terraform's provider has too, with the names of both.

use crate::command::Fields;
use crate::text::{Map, Text};

/// Each type, with its members: the API's name, then `=` and the provider's where that is not the
/// same in snake case, then `:` and what it holds, unless that is a string. `[type]` is a list.
const TYPES: &[(&str, &str)] = &[
    (
        "container",
        "name image command:list args:list workingDir env:[variable] envFrom:[variables] \
         imagePullPolicy ports=port:[port] resources:resources securityContext:security \
         restartPolicy stdin:plain stdinOnce:plain tty:plain terminationMessagePath \
         terminationMessagePolicy volumeMounts=volume_mount:[mount] \
         volumeDevices=volume_device:[device] lifecycle:lifecycle startupProbe:handler \
         livenessProbe:handler readinessProbe:handler",
    ),
    ("lifecycle", "postStart:handler preStop:handler"),
    ("handler", "exec:exec httpGet:request tcpSocket:request grpc:request"),
    ("exec", "command:list"),
    ("request", "host path scheme service port:plain httpHeaders=http_header:[pair]"),
    ("pair", "name value"),
    ("port", "name containerPort:plain hostPort:plain hostIP=host_ip protocol"),
    ("resources", "limits:map requests:map"),
    ("mount", "name mountPath readOnly:plain subPath subPathExpr mountPropagation"),
    ("device", "name devicePath"),
    (
        "security",
        "allowPrivilegeEscalation:plain capabilities:capabilities privileged:plain \
         readOnlyRootFilesystem:plain runAsNonRoot:plain seccompProfile:seccomp \
         seLinuxOptions:selinux",
    ),
    ("capabilities", "add:list drop:list"),
    ("seccomp", "type localhostProfile"),
    ("selinux", "level role type user"),
    (
        "pod",
        "containers=container:[container] initContainers=init_container:[container] \
         activeDeadlineSeconds:plain affinity:affinity automountServiceAccountToken:plain \
         dnsConfig:dns dnsPolicy enableServiceLinks:plain hostAliases:[alias] \
         hostIPC=host_ipc:plain hostNetwork:plain hostPID=host_pid:plain hostname \
         imagePullSecrets:[named] nodeName nodeSelector:map os:named priorityClassName \
         readinessGates=readiness_gate:[gate] restartPolicy runtimeClassName schedulerName \
         securityContext:podSecurity serviceAccountName shareProcessNamespace:plain subdomain \
         terminationGracePeriodSeconds:plain tolerations=toleration:[toleration] \
         topologySpreadConstraints=topology_spread_constraint:[spread] volumes=volume:[volume]",
    ),
    (
        "podSecurity",
        "fsGroup:plain fsGroupChangePolicy runAsNonRoot:plain seccompProfile:seccomp \
         seLinuxOptions:selinux supplementalGroups:numbers sysctls=sysctl:[pair]",
    ),
    ("named", "name"),
    ("dns", "nameservers:list searches:list options=option:[pair]"),
    ("alias", "ip hostnames:list"),
    ("gate", "conditionType"),
    ("toleration", "key operator value effect tolerationSeconds:plain"),
    (
        "spread",
        "maxSkew:plain minDomains:plain topologyKey whenUnsatisfiable labelSelector:selector \
         matchLabelKeys:list nodeAffinityPolicy nodeTaintsPolicy",
    ),
    ("selector", "matchLabels:map matchExpressions:[requirement]"),
    ("requirement", "key operator values:list"),
    ("affinity", "nodeAffinity:nodeAffinity podAffinity:podAffinity podAntiAffinity:podAffinity"),
    (
        "nodeAffinity",
        "requiredDuringSchedulingIgnoredDuringExecution:nodes \
         preferredDuringSchedulingIgnoredDuringExecution:[weightedNodes]",
    ),
    ("nodes", "nodeSelectorTerms=node_selector_term:[nodeTerm]"),
    ("weightedNodes", "weight:plain preference:nodeTerm"),
    ("nodeTerm", "matchExpressions:[requirement] matchFields:[requirement]"),
    (
        "podAffinity",
        "requiredDuringSchedulingIgnoredDuringExecution:[podTerm] \
         preferredDuringSchedulingIgnoredDuringExecution:[weightedPods]",
    ),
    ("weightedPods", "weight:plain podAffinityTerm:podTerm"),
    ("podTerm", "topologyKey labelSelector:selector namespaceSelector:selector namespaces:list"),
    (
        "volume",
        "name configMap:files secret:files downwardAPI=downward_api:files emptyDir:emptyDir \
         hostPath:hostPath persistentVolumeClaim:claimed ephemeral:ephemeral projected:projected \
         csi:csi nfs:nfs awsElasticBlockStore:disk gcePersistentDisk:disk cinder:disk \
         azureDisk:disk azureFile:disk vsphereVolume:disk glusterfs:disk iscsi:disk",
    ),
    ("files", "name secretName optional:plain defaultMode:mode items:[file]"),
    ("file", "key path mode:mode fieldRef:field resourceFieldRef:field"),
    ("field", "apiVersion fieldPath containerName divisor resource"),
    ("emptyDir", "medium sizeLimit"),
    ("hostPath", "path type"),
    ("claimed", "claimName readOnly:plain"),
    ("ephemeral", "volumeClaimTemplate:claim"),
    ("projected", "defaultMode:mode sources:[projection]"),
    (
        "projection",
        "secret:files configMap:files downwardAPI=downward_api:files serviceAccountToken:token",
    ),
    ("token", "audience expirationSeconds:plain path"),
    ("csi", "driver fsType readOnly:plain volumeAttributes:map nodePublishSecretRef:named"),
    ("nfs", "server path readOnly:plain"),
    (
        "disk",
        "fsType readOnly:plain partition:plain volumeID=volume_id pdName cachingMode diskName \
         diskURI=data_disk_uri kind secretName shareName volumePath endpoints=endpoints_name path \
         iqn lun:plain targetPortal iscsiInterface",
    ),
    ("metadata", "name generateName namespace labels:map annotations:map"),
    ("template", "metadata:metadata spec:pod"),
    ("claim", "metadata:metadata spec:PersistentVolumeClaim"),
    ("strategy", "type rollingUpdate:rolling"),
    ("rolling", "maxSurge:plain maxUnavailable:plain partition:plain"),
    ("retention", "whenDeleted whenScaled"),
    ("jobTemplate", "metadata:metadata spec:Job"),
    // The `spec` of each kind of object.
    (
        "Deployment",
        "replicas:plain minReadySeconds:plain paused:plain progressDeadlineSeconds:plain \
         revisionHistoryLimit:plain selector:selector strategy:strategy template:template",
    ),
    (
        "StatefulSet",
        "replicas:plain serviceName minReadySeconds:plain podManagementPolicy \
         revisionHistoryLimit:plain selector:selector updateStrategy:strategy template:template \
         volumeClaimTemplates=volume_claim_template:[claim] \
         persistentVolumeClaimRetentionPolicy:retention",
    ),
    (
        "DaemonSet",
        "minReadySeconds:plain revisionHistoryLimit:plain selector:selector \
         updateStrategy=strategy:strategy template:template",
    ),
    (
        "ReplicationController",
        "replicas:plain minReadySeconds:plain selector:map template:template",
    ),
    (
        "Job",
        "activeDeadlineSeconds:plain backoffLimit:plain backoffLimitPerIndex:plain \
         completionMode completions:plain manualSelector:plain maxFailedIndexes:plain \
         parallelism:plain ttlSecondsAfterFinished:plain selector:selector template:template",
    ),
    (
        "CronJob",
        "schedule timeZone=timezone concurrencyPolicy failedJobsHistoryLimit:plain \
         startingDeadlineSeconds:plain successfulJobsHistoryLimit:plain suspend:plain \
         jobTemplate:jobTemplate",
    ),
    (
        "PersistentVolumeClaim",
        "accessModes:list storageClassName volumeMode volumeName resources:resources \
         selector:selector",
    ),
    ("Service", "clusterIP=cluster_ip selector:map ports=port:[servicePort]"),
    ("servicePort", "name port:plain protocol"),
    ("Ingress", "rules=rule:[rule]"),
    ("rule", "host http:paths"),
    ("paths", "paths=path:[path]"),
    ("path", "path pathType backend:backend"),
    ("backend", "service:backendService"),
    ("backendService", "name port:backendPort"),
    ("backendPort", "number:plain"),
];

/// A kind of object that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Pod,
    Deployment,
    StatefulSet,
    DaemonSet,
    ReplicationController,
    Job,
    CronJob,
    PersistentVolumeClaim,
    Service,
    Ingress,
}

impl Kind {
    /// The kind that runs pods and has this name, in any spelling. The provider has no ReplicaSet,
    /// whose settings are all a Deployment's too.
    pub fn of_workload(name: &str) -> Option<Self> {
        if name == "ReplicaSet" {
            return Some(Self::Deployment);
        }
        use Kind::{CronJob, DaemonSet, Deployment, Job, Pod, ReplicationController, StatefulSet};
        let kinds = [Pod, Deployment, StatefulSet, DaemonSet, ReplicationController, Job, CronJob];
        kinds.into_iter().find(|kind| Fields::normal(kind.name()) == Fields::normal(name))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Pod => "Pod",
            Self::Deployment => "Deployment",
            Self::StatefulSet => "StatefulSet",
            Self::DaemonSet => "DaemonSet",
            Self::ReplicationController => "ReplicationController",
            Self::Job => "Job",
            Self::CronJob => "CronJob",
            Self::PersistentVolumeClaim => "PersistentVolumeClaim",
            Self::Service => "Service",
            Self::Ingress => "Ingress",
        }
    }

    pub fn api_version(self) -> &'static str {
        match self {
            Self::Deployment | Self::StatefulSet | Self::DaemonSet => "apps/v1",
            Self::Job | Self::CronJob => "batch/v1",
            Self::Ingress => "networking.k8s.io/v1",
            _ => "v1",
        }
    }

    pub fn spec_type(self) -> &'static str {
        if self == Self::Pod { "pod" } else { self.name() }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holds {
    String,
    /// A number or a boolean.
    Plain,
    /// A file's permissions, which the API takes as a number and the provider as octal digits.
    Mode,
    Strings,
    Numbers,
    /// Strings, under any keys.
    Map,
    One(&'static str),
    Many(&'static str),
}

#[derive(Clone, Copy)]
pub struct Member {
    pub name: &'static str,
    renamed: Option<&'static str>,
    pub holds: Holds,
}

impl Member {
    /// The member of a type that the API or the provider calls `key`.
    pub fn find(of_type: &str, key: &str) -> Option<Self> {
        let (_, members) = TYPES.iter().find(|(name, _)| *name == of_type)?;
        let key = Fields::normal(key);
        let is_called = |member: &Self| {
            member.name.eq_ignore_ascii_case(&key)
                || member.renamed.is_some_and(|renamed| Fields::normal(renamed) == key)
        };
        members.split(' ').map(Self::parse).find(is_called)
    }

    fn parse(written: &'static str) -> Self {
        let (names, holds) = written.split_once(':').unwrap_or((written, ""));
        let holds = match holds {
            "" => Holds::String,
            "plain" => Holds::Plain,
            "mode" => Holds::Mode,
            "list" => Holds::Strings,
            "numbers" => Holds::Numbers,
            "map" => Holds::Map,
            list if list.starts_with('[') => Holds::Many(list.trim_matches(['[', ']'])),
            of_type => Holds::One(of_type),
        };
        let mut names = names.split('=');
        Self { name: names.next().unwrap_or_default(), renamed: names.next(), holds }
    }

    pub fn provider_name(self) -> String {
        self.renamed.map_or_else(|| snake_case(self.name), str::to_owned)
    }

    /// The value as the API takes it, if both the API and the provider can hold all of it.
    pub fn conform(self, value: &Fields) -> Option<Fields> {
        match (self.holds, value) {
            (Holds::String, _) => string(value),
            (Holds::Plain, _) => plain(value),
            (Holds::Mode, _) => mode(value),
            (Holds::Strings, Fields::List(items)) => list(items, &string),
            (Holds::Numbers, Fields::List(items)) => list(items, &plain),
            (Holds::Map, Fields::Map(entries)) => {
                let entry = |(key, value): &(String, Fields)| Some((key.clone(), string(value)?));
                entries.iter().map(entry).collect::<Option<_>>().map(Fields::Map)
            }
            (Holds::One(of_type), _) => conform(of_type, value),
            (Holds::Many(of_type), _) => list(value.items(), &|item| conform(of_type, item)),
            _ => None,
        }
    }
}

/// A mapping or a block as the API takes it, if both the API and the provider can hold all of it.
pub fn conform(of_type: &str, value: &Fields) -> Option<Fields> {
    let Fields::Map(entries) = value else { return None };
    let mut conformed: Map<String, Fields> = Map::default();
    for (key, value) in entries.iter().filter(|(_, value)| !matches!(value, Fields::Empty)) {
        // A claim's template may say what it is, and what the server has made of it.
        if crate::text::listed("apiVersion kind status", key) && of_type == "claim" {
            continue;
        }
        let member = Member::find(of_type, key)?;
        if value.is_empty() && !matches!(member.holds, Holds::One(_)) {
            continue;
        }
        // The provider repeats a block for each item of a list.
        match (conformed.get_mut(member.name), member.conform(value)?) {
            (Some(Fields::List(items)), Fields::List(more)) => items.extend(more),
            (_, value) => _ = conformed.insert(member.name.to_owned(), value),
        }
    }
    Some(Fields::Map(conformed.into_iter().collect()))
}

fn list(items: &[Fields], conform: &dyn Fn(&Fields) -> Option<Fields>) -> Option<Fields> {
    items.iter().map(conform).collect::<Option<_>>().map(Fields::List)
}

fn string(value: &Fields) -> Option<Fields> {
    value.text().map(Fields::Text)
}

/// Terraform turns `"80"` into a number. A port's name or a percentage stays a string.
fn plain(value: &Fields) -> Option<Fields> {
    let text = value.text()?;
    let is_plain = match text.known() {
        Some(known) => known.parse::<i64>().is_ok() || known.parse::<bool>().is_ok(),
        None => text.only_hole().is_some(),
    };
    Some(if is_plain { Fields::Plain(text) } else { Fields::Text(text) })
}

fn mode(value: &Fields) -> Option<Fields> {
    let digits = super::literal(value)?;
    let is_octal = matches!(value, Fields::Text(_)) || digits.starts_with('0');
    let radix = if is_octal { 8 } else { 10 };
    let mode = u32::from_str_radix(digits.trim_start_matches("0o"), radix).ok()?;
    Some(Fields::Plain(Text::from(format!("0{mode:o}").as_str())))
}

pub fn snake_case(key: &str) -> String {
    let mut snake = String::new();
    for letter in key.chars() {
        if letter.is_ascii_uppercase() && !snake.is_empty() {
            snake.push('_');
        }
        snake.push(if letter.is_ascii_alphanumeric() { letter.to_ascii_lowercase() } else { '_' });
    }
    snake
}
