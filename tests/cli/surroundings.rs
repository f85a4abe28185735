//! What a container needs around it: files beside its Compose file, devices, routes and checks.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::run;

/// The unit's object from `convert --json`, and the documents of its text.
#[track_caller]
fn converted(to: &str, input: &str) -> (Value, Vec<Value>) {
    let unit = run(&format!("convert --all --whole --json --to {to}"), input).json()[0].take();
    let documents = serde_yaml::Deserializer::from_str(unit["text"].as_str().unwrap());
    let documents = documents.map(|document| Value::deserialize(document).unwrap()).collect();
    (unit, documents)
}

fn service(keys: &str) -> String {
    format!("services:\n  web:\n    image: nginx\n    {}\n", keys.replace('\n', "\n    "))
}

#[test]
fn a_file_beside_the_project_is_a_config_map_and_a_folder_is_a_claim() {
    let volumes = "volumes: [./nginx.conf:/etc/nginx.conf:ro, ./tls.key:/tls.key, ./data:/data]";
    let (unit, objects) = converted("kubernetes", &service(volumes));
    let volumes = json!([
        {"name": "nginx-conf", "configMap": {"name": "nginx-conf"}},
        {"name": "tls-key", "secret": {"secretName": "tls-key"}},
        {"name": "data-dir", "persistentVolumeClaim": {"claimName": "data-dir"}},
    ]);
    assert_eq!(objects[0]["spec"]["volumes"], volumes);
    assert_eq!(objects[0]["spec"]["containers"][0]["volumeMounts"][0]["subPath"], "nginx.conf");
    assert_eq!(objects[1]["kind"], "PersistentVolumeClaim");
    let summary = unit["summary"].as_str().unwrap();
    assert!(summary.contains("kubectl create configmap nginx-conf --from-file=./nginx.conf"));
    assert!(summary.contains("nothing writes to `/tls.key`"), "{summary}");
}

#[test]
fn the_project_itself_and_a_database_file_stay_paths_of_the_node() {
    let (_, objects) = converted("kubernetes", &service("volumes: [.:/src, ./app.db:/app.db]"));
    let volumes = &objects[0]["spec"]["volumes"];
    assert_eq!(volumes[0]["hostPath"]["path"], "__PROJECT_DIR__");
    assert_eq!(volumes[1]["hostPath"]["path"], "__PROJECT_DIR__/app.db");
}

#[test]
fn a_device_is_mounted_and_gains_no_privilege() {
    let (unit, objects) = converted("kubernetes", &service("devices: [/dev/dri:/dev/dri]"));
    assert_eq!(objects[0]["spec"]["volumes"][0]["hostPath"]["path"], "/dev/dri");
    assert_eq!(objects[0]["spec"]["containers"][0].get("securityContext"), None);
    assert!(unit["summary"].as_str().unwrap().contains("a device plugin"), "{unit}");
}

const ROUTED: &str = "labels:
  - traefik.enable=true
  - traefik.http.routers.web.rule=Host(`example.com`) && PathPrefix(`/app`)
  - traefik.http.routers.web.middlewares=auth@file
  - traefik.http.routers.web.tls.certresolver=acme
  - traefik.http.services.web.loadbalancer.server.port=8080";

#[test]
fn a_router_is_an_ingress() {
    let (unit, objects) = converted("kubernetes", &service(ROUTED));
    assert_eq!(unit["verdict"], "conditional");
    let [pod, backend, ingress] = &objects[..] else { panic!("{objects:?}") };
    assert_eq!(backend["spec"]["selector"], pod["metadata"]["labels"]);
    assert_eq!(backend["spec"]["ports"], json!([{"port": 8080}]));
    let service = json!({"name": backend["metadata"]["name"], "port": {"number": 8080}});
    let path = json!({"path": "/app", "pathType": "Prefix", "backend": {"service": service}});
    assert_eq!(
        ingress["spec"]["rules"],
        json!([{"host": "example.com", "http": {"paths": [path]}}])
    );
    let annotations = json!({
        "traefik.ingress.kubernetes.io/router.middlewares": "auth@file",
        "traefik.ingress.kubernetes.io/router.tls.certresolver": "acme",
        "traefik.ingress.kubernetes.io/router.tls": "true",
    });
    assert_eq!(ingress["metadata"]["annotations"], annotations);
}

#[test]
fn a_rule_that_an_ingress_would_widen_is_dropped() {
    let narrow = ROUTED.replace("PathPrefix(`/app`)", "ClientIP(`10.0.0.0/8`)");
    let (unit, objects) = converted("kubernetes", &service(&narrow));
    assert_eq!((&unit["dropped"], objects.len()), (&json!(["labels"]), 1));
}

#[test]
fn a_probe_by_http_is_a_call_of_curl() {
    let pod = "containers:\n- name: a\n  image: app\n  ports: [{name: http, containerPort: 80}]\n  \
        readinessProbe:\n    httpGet: {path: /ready, port: http}\n";
    let (unit, files) = converted("compose", pod);
    let test = json!(["CMD", "curl", "-fsS", "http://localhost:80/ready"]);
    assert_eq!(files[0]["services"]["a"]["healthcheck"]["test"], test);
    assert_eq!(unit["verdict"], "conditional");
}

#[test]
fn one_check_stands_for_two_probes_only_if_they_are_alike() {
    let pod = "containers:\n- name: a\n  image: app\n  readinessProbe: {exec: {command: [ok]}}\n  \
        livenessProbe: {exec: {command: [ok]}}\n";
    assert_eq!(converted("compose", pod).0["dropped"], json!([]));
    let slower = pod.replace("livenessProbe: {", "livenessProbe: {periodSeconds: 60, ");
    assert_eq!(converted("compose", &slower).0["dropped"], json!(["livenessProbe"]));
}

#[test]
fn a_replica_set_is_made_by_a_deployment() {
    let set = "apiVersion: apps/v1\nkind: ReplicaSet\nmetadata: {name: a}\nspec:\n  replicas: 2\n  \
        template:\n    spec:\n      containers: [{name: a, image: app}]\n";
    let (unit, objects) = converted("kubernetes", set);
    assert_eq!(
        (&objects[0]["kind"], &objects[0]["spec"]["replicas"]),
        (&json!("Deployment"), &json!(2))
    );
    assert_eq!(unit["verdict"], "conditional");
}
