# Creates a copy of job.yaml's claim and Job ($template) for each group of a plan.

# The image has the distro and its packages already, and the host runner accepts none of these flags.
def without_image_flags:
  if length == 0 then []
  elif .[0] | IN("--os", "--base-image", "--builder-image", "--cuda-image", "--system-package") then .[2:] | without_image_flags
  else .[:1] + (.[1:] | without_image_flags)
  end;

# The default release depends on --os.
def arguments:
  (.args | without_image_flags) + (if any(.args[]; . == "--tensorflow") then [] else ["--tensorflow", .tensorflow] end)
  # Kubernetes would expand $(NAME).
  | map(gsub("\\$"; "$$"));

def image: "\($registry):\(.cell)";

# A Job's name is limited to 63 characters. A group's name ends in a hash.
def short_name: ascii_downcase | gsub("[^a-z0-9]+"; "-") | if length > 50 then .[:41] + .[-9:] else . end;

def claim($name): $template[0] | .metadata.name = $name;

def job($name; $cells):
  $template[1]
  | .metadata.name = "\($name)-\($run)"
  | .spec.template.spec |= (
      .initContainers |= [
        .[0] as $build | $cells | to_entries[]
        | $build + {name: "build-\(.key + 1)", image: (.value | image), args: (.value | arguments)}
      ]
      | .containers[0] += {image: ($cells[0] | image), args: ["--to", $releases]}
      | .volumes[0].persistentVolumeClaim.claimName = $name
      | if $openshift then del(.securityContext.runAsUser, .securityContext.fsGroup) else . end
    );

{
  apiVersion: "v1",
  kind: "List",
  items: [.groups[] | (.name | short_name) as $name | claim($name), job($name; .cells)]
}
