"""Packs a wheel into the directory wheel_house."""

load("@wheel_name//:name.bzl", "WHEEL_NAME")

def _wheel_impl(ctx):
    wheel_house = ctx.actions.declare_directory("wheel_house")
    ctx.actions.run(
        executable = ctx.executable.packer,
        arguments = [wheel_house.path, WHEEL_NAME] + ["%s=%s" % (f.short_path, f.path) for f in ctx.files.srcs],
        inputs = ctx.files.srcs,
        outputs = [wheel_house],
        mnemonic = "PackWheel",
        use_default_shell_env = True,
    )
    return [DefaultInfo(files = depset([wheel_house]))]

wheel = rule(_wheel_impl, attrs = {
    "packer": attr.label(executable = True, cfg = "host"),
    "srcs": attr.label_list(allow_files = True),
})
