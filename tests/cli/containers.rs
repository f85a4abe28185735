//! Moving whole containers, and converting all of an input.

use serde_json::{Value, json};

use crate::support::{folder, run, run_in};

/// The only unit's object from `convert --json`.
#[track_caller]
fn converted(to: &str, input: &str) -> Value {
    let mut units = run(&format!("convert --json --to {to}"), input).json();
    assert_eq!(units.as_array().unwrap().len(), 1, "{units}");
    units[0].take()
}

#[track_caller]
fn yaml(to: &str, input: &str) -> Value {
    serde_yaml::from_str(converted(to, input)["text"].as_str().unwrap()).unwrap()
}

const SERVER: &str = "services:\n  s:\n    image: minio/minio\n    command: server /data\n";

#[test]
fn what_follows_the_entrypoint_is_args() {
    let pod = yaml("kubernetes --whole", SERVER);
    let container = json!({"name": "s", "image": "minio/minio", "args": ["server", "/data"]});
    assert_eq!(pod["spec"]["containers"], json!([container]));
    assert_eq!(converted("kubernetes", SERVER)["verdict"], "same");
    assert_eq!(
        converted("dockerfile", SERVER)["text"],
        "FROM minio/minio\nCMD [\"server\", \"/data\"]\n"
    );
}

#[test]
fn what_replaces_the_entrypoint_stays_apart_from_its_arguments() {
    let pod = "containers:\n- name: a\n  image: app\n  command: [/app]\n  args: [serve]\n";
    assert_eq!(
        yaml("compose", pod),
        json!({"image": "app", "entrypoint": "/app", "command": "serve"})
    );
    let cleared = "services:\n  s: {image: app, entrypoint: [], command: [serve]}\n";
    assert_eq!(yaml("kubernetes", cleared), json!({"image": "app", "command": ["serve"]}));
}

#[test]
fn a_check_keeps_the_timing_that_its_own_tool_gives_it() {
    let service = "services:\n  s:\n    image: redis\n    healthcheck:\n      \
        test: [CMD, redis-cli, ping]\n      interval: 1m30s\n";
    let probe = json!({"exec": {"command": ["redis-cli", "ping"]}, "periodSeconds": 90, "timeoutSeconds": 30});
    assert_eq!(yaml("kubernetes", service), json!({"image": "redis", "readinessProbe": probe}));

    let pod = "name: a\nimage: redis\nlivenessProbe:\n  exec: {command: [redis-cli, ping]}\n";
    let check = json!({"test": ["CMD", "redis-cli", "ping"], "interval": "10s", "timeout": "1s"});
    assert_eq!(yaml("compose", pod)["healthcheck"], check);
    // Docker restarts nothing.
    assert_eq!(converted("compose", pod)["verdict"], "conditional");
}

const POD: &str = "\
name: a
image: alpine:3.20
command: [sh, -c, 'set -o pipefail; app --pw=$(PW) --mode=$(MODE) | tee log']
env:
- {name: MODE, value: fast}
- name: PW
  valueFrom: {secretKeyRef: {name: db, key: pw}}
envFrom:
- configMapRef: {name: settings}
workingDir: /srv
securityContext: {runAsUser: 1000}
readinessProbe:
  httpGet: {path: /ready, port: 80}
  periodSeconds: 5
lifecycle:
  preStop: {exec: {command: [app, stop, $$]}}
";

#[test]
fn a_container_comes_back_from_terraform_as_it_left() {
    let terraform = converted("terraform-kubernetes", POD);
    assert_eq!(terraform["verdict"], "same", "{terraform}");
    let terraform = terraform["text"].as_str().unwrap();
    let mut wanted: Value = serde_yaml::from_str(POD).unwrap();
    wanted.as_object_mut().unwrap().remove("name");
    // A heredoc ends with a line break.
    wanted["command"][2] = json!(format!("{}\n", wanted["command"][2].as_str().unwrap()));
    assert_eq!(yaml("kubernetes", terraform), wanted);
}

#[test]
fn what_compose_cannot_hold_is_named() {
    let pod = POD.replace("httpGet: {path: /ready, ", "tcpSocket: {");
    let compose = converted("compose", &format!("{pod}ports: [{{containerPort: 80}}]\n"));
    assert_eq!(compose["verdict"], "partial");
    assert_eq!(compose["dropped"], json!(["readinessProbe"]));
    let service = yaml("compose", POD);
    assert_eq!(service["environment"], json!({"MODE": "fast", "PW": "${PW:?}"}));
    assert_eq!(service["pre_stop"], json!([{"command": "app stop $$$$"}]));
    assert_eq!((&service["user"], &service["env_file"]), (&json!("1000"), &json!("settings.env")));
}

#[test]
fn a_value_from_the_host_comes_from_a_secret_and_is_never_typed_in() {
    let service = "services:\n  db:\n    image: redis\n    command: redis-server --requirepass ${PW}\n    \
        healthcheck:\n      test: redis-cli -a '${PW}' ping\n";
    let container = yaml("kubernetes", service);
    assert_eq!(container["args"][2], "$(PW)");
    let secret = json!({"secretKeyRef": {"name": "db-env", "key": "PW"}});
    assert_eq!(container["env"], json!([{"name": "PW", "valueFrom": secret}]));
    assert_eq!(
        container["readinessProbe"]["exec"]["command"][2],
        "redis-cli -a ''\"${PW}\"'' ping"
    );
    assert_eq!(converted("kubernetes", service)["verdict"], "conditional");
}

#[test]
fn a_default_stays_a_default_where_the_target_has_variables() {
    let service = "services:\n  s:\n    image: app\n    command: [serve]\n    \
        environment:\n      MODE: ${MODE:-fast}\n";
    assert_eq!(yaml("compose", service)["environment"]["MODE"], "${MODE:-fast}");
    let terraform = converted("terraform-kubernetes", service);
    assert!(terraform["text"].as_str().unwrap().contains("default = \"fast\""), "{terraform}");
    let secret = json!({"secretKeyRef": {"name": "s-env", "key": "MODE"}});
    assert_eq!(yaml("kubernetes", service)["env"][0]["valueFrom"], secret);
    assert_eq!(converted("kubernetes", service)["verdict"], "conditional");

    let terraform = "variable \"mode\" {\n  default = \"a$\"\n}\n\
        resource \"docker_container\" \"a\" {\n  image = \"app\"\n  command = [var.mode]\n}\n";
    assert_eq!(yaml("compose", terraform)["command"], json!(["${mode:-a$$}"]));
}

#[test]
fn what_a_template_may_add_is_never_green() {
    let chart = "containers:\n  - name: a\n    image: app\n    args: [run]\n    env:\n      \
        - {name: A, value: b}\n      {{- toYaml .Values.extraEnv | nindent 6 }}\n";
    assert_eq!(converted("compose", chart)["verdict"], "conditional");
}

#[test]
fn a_counted_resource_keeps_its_container_together() {
    let resource = "resource \"docker_container\" \"a\" {\n  count = var.n\n  image = \"app\"\n  \
        healthcheck {\n    test = [\"CMD\", \"ok\"]\n  }\n}\n";
    assert_eq!(converted("compose", resource)["dropped"], json!(["count = var.n"]));
}

#[test]
fn a_run_command_is_its_container_only_where_the_target_describes_one() {
    let line = "docker run --rm -e MODE=prod -w /app python:3.12 sh -c 'echo $MODE'\n";
    let container = json!({
        "image": "python:3.12",
        "args": ["sh", "-c", "echo $MODE"],
        "env": [{"name": "MODE", "value": "prod"}],
        "workingDir": "/app",
    });
    assert_eq!(yaml("kubernetes", line), container);
    assert_eq!(converted("kubernetes", line)["verdict"], "same");
    assert_eq!(yaml("argv", line)[0], "docker");
    assert_eq!(yaml("compose", "docker run -p 80:80 nginx")["ports"], json!(["80:80"]));
    let service = yaml("compose", "docker run -v \"$(pwd)/a\":/a --ulimit nofile=10:20 nginx");
    assert_eq!(service["volumes"], json!(["./a:/a"]));
    assert_eq!(service["ulimits"], json!({"nofile": {"soft": 10, "hard": 20}}));
    assert_eq!(converted("compose", "docker run -P nginx")["dropped"], json!(["--publish-all"]));
    let line = "kubectl run a --image=app --env=A=1 --command -- /app serve\n";
    let service = json!({"image": "app", "entrypoint": "/app serve", "environment": {"A": "1"}});
    assert_eq!(yaml("compose", line), service);
}

#[test]
fn all_of_a_file_has_the_containers_that_give_no_command() {
    let file = format!("{SERVER}  cache:\n    image: redis\n    restart: always\n");
    let services =
        &serde_yaml::from_str::<Value>(&run("convert --to compose --all --whole", &file).stdout);
    assert_eq!(services.as_ref().unwrap(), &serde_yaml::from_str::<Value>(&file).unwrap());
}

#[test]
fn units_of_one_name_share_a_valid_file() {
    let tasks = "- name: Go\n  ansible.builtin.command: probe {{ a }}\n\
        - name: Go\n  ansible.builtin.command: probe 2 {{ a }}\n";
    for to in "kubernetes compose terraform terraform-kubernetes puppet ansible cloud-init \
        cluster-api github-actions gitlab-ci crontab shell dockerfile/run"
        .split_whitespace()
    {
        let ran = run(&format!("convert --all --whole --to {to}"), tasks);
        assert_eq!(ran.status, 0, "{to}: {}", ran.stderr);
        let format = to.split('/').next().unwrap();
        let report = run(&format!("explain --json --from {format}"), &ran.stdout).json();
        let commands = report["commands"].as_array().unwrap();
        let runs = commands.iter().flat_map(|command| command["runs"].as_array().unwrap());
        assert_eq!(runs.filter(|argv| argv[0] == "probe").count(), 2, "{}", ran.stdout);
    }
    let terraform = run("convert --all --whole --to terraform", tasks).stdout;
    assert_eq!(terraform.matches("variable \"a\"").count(), 1);
    assert!(terraform.contains("\"go\"") && terraform.contains("\"go_2\""), "{terraform}");
    let ran = run("convert --all --whole --to systemd", tasks);
    assert_eq!((ran.status, &*ran.stdout), (1, ""));
}

#[test]
fn one_unit_without_an_equivalent_fails_the_whole_and_leaves_the_rest() {
    let items = "runcmd:\n- probe a: b\n- [probe, c]\n";
    let units = run("convert --to argv --all --json", items);
    assert_eq!((units.status, &units.json()[0]["verdict"]), (1, &json!("unwritable")));
    assert_eq!(units.json()[0]["line"], 2);
}

#[test]
fn compare_sees_the_entrypoint_and_the_timings() {
    let verdict = |first: &str, second: &str| {
        let folder = folder(&[("a", first), ("b", second)]);
        run_in(folder.path(), "compare a b --json", "").json()["verdict"].take()
    };
    assert_eq!(verdict(SERVER, "name: s\nimage: minio/minio\nargs: [server, /data]\n"), "same");
    assert_eq!(
        verdict(SERVER, "name: s\nimage: minio/minio\ncommand: [server, /data]\n"),
        "differs"
    );
    for (old, new) in [("Seconds: 5", "Seconds: 6"), ("key: pw", "key: old"), ("1000", "0")] {
        assert_eq!(verdict(POD, &POD.replace(old, new)), "differs", "{new}");
    }
    assert_eq!(verdict(POD, &POD.replace("/srv", "'/srv'")), "same");
}

#[track_caller]
fn documents(to: &str, input: &str) -> Vec<Value> {
    let ran = run(&format!("convert --all --whole --to {to}"), input);
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    ran.stdout.split("\n---\n").map(|document| serde_yaml::from_str(document).unwrap()).collect()
}

const STACK: &str = "\
services:
  web:
    image: app
    restart: unless-stopped
    environment: [DB=db:5432]
    ports: ['127.0.0.1:8080:80', '53:53/udp']
    volumes: ['files:/srv', '/etc/localtime:/etc/localtime:ro']
    mem_limit: 1.5g
    cpus: 0.25
    cap_add: [cap_net_admin]
    labels: {tier: front, rule: 'Host(`a`)'}
  db:
    image: postgres
    volumes: ['files:/backup']
volumes:
  files:
";

#[test]
fn a_service_that_is_kept_running_is_a_deployment_with_its_ports_limits_and_volumes() {
    let objects = documents("kubernetes", STACK);
    let kinds: Vec<&Value> = objects.iter().map(|object| &object["kind"]).collect();
    assert_eq!(kinds, ["Deployment", "PersistentVolumeClaim", "Pod", "Service"]);
    let template = &objects[0]["spec"]["template"];
    let container = &template["spec"]["containers"][0];
    let ports = json!([
        {"containerPort": 80, "hostPort": 8080, "hostIP": "127.0.0.1"},
        {"containerPort": 53, "hostPort": 53, "protocol": "UDP"},
    ]);
    assert_eq!(container["ports"], ports);
    assert_eq!(container["resources"], json!({"limits": {"memory": "1536Mi", "cpu": "250m"}}));
    assert_eq!(container["securityContext"], json!({"capabilities": {"add": ["NET_ADMIN"]}}));
    assert_eq!(container["volumeMounts"][1]["readOnly"], true);
    assert_eq!(template["spec"]["volumes"][0]["persistentVolumeClaim"]["claimName"], "files");
    assert_eq!(template["spec"]["volumes"][1]["hostPath"]["path"], "/etc/localtime");
    assert_eq!(template["metadata"]["labels"]["tier"], "front");
    // No label can have that value.
    assert_eq!(template["metadata"]["annotations"], json!({"rule": "Host(`a`)"}));
    assert_eq!(objects[0]["spec"]["strategy"]["type"], "Recreate");
    assert_eq!(objects[3]["metadata"]["name"], "db");
    assert_eq!(objects[3]["spec"]["selector"], objects[2]["metadata"]["labels"]);
}

#[test]
fn a_key_is_dropped_if_any_of_its_items_is() {
    let dropped = |keys: &str| {
        let service = format!("services:\n  s: {{image: app, {keys}}}\n");
        converted("kubernetes --whole", &service)["dropped"].take()
    };
    assert_eq!(dropped("ports: ['80:80']"), json!([]));
    assert_eq!(dropped("ports: ['80:80', '443']"), json!(["ports"]));
    assert_eq!(dropped("volumes: ['/a:/a', '/b:/b:rshared']"), json!(["volumes"]));
    assert_eq!(dropped("mem_limit: '${M:-1g}'"), json!(["mem_limit"]));
    assert_eq!(dropped("deploy: {replicas: 2}"), json!(["deploy.replicas"]));
    assert_eq!(dropped("deploy: {replicas: 2}, restart: always"), json!([]));
    // A container's own fields cannot say what a volume is.
    let fields = converted("kubernetes", "services:\n  s: {image: app, volumes: ['/a:/a']}\n");
    assert_eq!(fields["dropped"], json!(["volumes"]));
}

const WORKLOAD: &str = "\
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: shop, namespace: prod}
spec:
  serviceName: shop
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec:
      tolerations: [{key: spot, operator: Exists}]
      initContainers:
      - {name: migrate, image: app, args: [migrate]}
      containers:
      - name: server
        image: app
        resources: {limits: {cpu: 1500m, memory: 1Gi}}
        volumeMounts:
        - {name: data, mountPath: /data}
        - {name: logs, mountPath: /logs}
      - name: proxy
        image: envoy
        ports: [{containerPort: 80, hostPort: 8080}]
        volumeMounts:
        - {name: logs, mountPath: /logs, readOnly: true}
        - {name: tls, mountPath: /tls}
      volumes:
      - {name: logs, emptyDir: {}}
      - {name: tls, secret: {secretName: certs, defaultMode: 256}}
  volumeClaimTemplates:
  - metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 5Gi}}}
";

#[test]
fn a_workload_comes_back_from_terraform_as_it_left() {
    let ran = run("convert --all --whole --to terraform-kubernetes", WORKLOAD);
    assert_eq!(ran.stderr, "");
    assert!(ran.stdout.starts_with("resource \"kubernetes_stateful_set_v1\" \"shop\""));
    assert!(ran.stdout.contains("default_mode = \"0400\""), "{}", ran.stdout);
    // kubectl reads `0400` as octal, and this loader as a string.
    let wanted: Value = serde_yaml::from_str(&WORKLOAD.replace("256", "0400")).unwrap();
    assert_eq!(documents("kubernetes", &ran.stdout), [wanted]);
}

#[test]
fn the_containers_of_a_pod_share_a_network_and_wait_for_its_init_containers() {
    let file = &documents("compose", WORKLOAD)[0];
    let (server, proxy) = (&file["services"]["shop"], &file["services"]["shop-proxy"]);
    let wait = json!({"shop-migrate": {"condition": "service_completed_successfully"}});
    assert_eq!((&server["depends_on"], &proxy["depends_on"]), (&wait, &wait));
    assert_eq!(proxy["network_mode"], "service:shop");
    // Docker publishes ports only for the container that owns the network.
    assert_eq!((&server["ports"], &proxy["ports"]), (&json!(["8080:80"]), &Value::Null));
    assert_eq!(server["deploy"]["resources"]["limits"], json!({"cpus": "1.5", "memory": "1G"}));
    assert_eq!(server["volumes"], json!(["shop-data:/data", "shop-logs:/logs"]));
    assert_eq!(proxy["volumes"], json!(["shop-logs:/logs:ro", "./certs:/tls:ro"]));
    assert_eq!(file["volumes"], json!({"shop-data": {}, "shop-logs": {}}));
}

#[test]
fn the_verdict_on_a_pod_covers_every_container_in_its_file() {
    let pod = "containers:\n- {name: a, image: app, args: [x]}\n\
        - {name: b, image: app, livenessProbe: {tcpSocket: {port: 80}}}\n";
    let units = run("convert --all --whole --json --to compose", pod).json();
    assert_eq!(units[0]["text"], units[1]["text"]);
    assert_eq!(units[0]["dropped"], json!(["livenessProbe"]));
}

#[test]
fn a_block_that_terraform_may_repeat_is_carried_only_where_its_items_are_known() {
    let resource = |ports: &str| {
        format!(
            "resource \"kubernetes_pod\" \"a\" {{\n spec {{\n  container {{\n   name = \"a\"\n   \
            image = \"app\"\n   dynamic \"port\" {{\n    for_each = {ports}\n    content {{\n     \
            container_port = port.value\n    }}\n   }}\n  }}\n }}\n}}\n"
        )
    };
    let ports = json!([{"containerPort": 80}, {"containerPort": 81}]);
    assert_eq!(yaml("kubernetes", &resource("[\"80\", 81]"))["ports"], ports);
    assert_eq!(converted("kubernetes", &resource("var.ports"))["dropped"], json!(["port"]));
}

#[test]
fn a_sensitive_variable_is_never_typed_in() {
    let variable = "variable \"pw\" {\n  sensitive = true\n}\n";
    let container = format!(
        "{variable}resource \"docker_container\" \"a\" {{\n  image = \"app\"\n  \
        command = [\"--pw=${{var.pw}}\"]\n  env = [\"KEY=${{random_password.key.result}}\"]\n}}\n"
    );
    let fields = yaml("kubernetes", &container);
    assert_eq!(fields["args"], json!(["--pw=$(pw)"]));
    assert!(fields["env"].as_array().unwrap().iter().all(|it| it["valueFrom"].is_object()));
    let provisioner = format!(
        "{variable}resource \"terraform_data\" \"a\" {{\n  provisioner \"local-exec\" {{\n    \
        command = \"probe '${{var.pw}}'\"\n  }}\n}}\n"
    );
    for to in "kubernetes compose dockerfile shell cloud-init systemd crontab argv".split(' ') {
        for source in [&container, &provisioner, "exec { \"/bin/probe ${pw.unwrap}\": }"] {
            let text = converted(to, source)["text"].take();
            assert!(!text.as_str().unwrap().contains("__PW"), "{to}: {text}");
        }
    }
    let terraform = converted("terraform --whole", &provisioner)["text"].take();
    assert!(terraform.as_str().unwrap().contains("sensitive = true"), "{terraform}");
}

#[test]
fn another_resource_of_the_file_gives_its_name() {
    let file = "resource \"docker_image\" \"a\" {\n  name = \"nginx:1\"\n}\n\
        resource \"docker_volume\" \"a\" {\n  name = \"data\"\n}\n\
        resource \"docker_container\" \"a\" {\n  name = \"a\"\n  image = docker_image.a.image_id\n  \
        volumes {\n    volume_name = docker_volume.a.name\n    container_path = \"/d\"\n  }\n}\n";
    let service = json!({"image": "nginx:1", "volumes": ["data:/d"]});
    assert_eq!(documents("compose", file)[0]["services"]["a"], service);
}
