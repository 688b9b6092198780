"""The config's whole schema, as `explain` and `schema` show it."""


def test_two_addons_can_mean_different_things_by_one_definition_name(gm):
    gm.write(
        "addons/own/addon.yaml",
        """
        apiVersion: genmanifests/v1
        kind: Addon
        description: Its port is a name, where LBEX's is a number.
        options:
          $defs: {port: {type: string}}
          properties: {port: {$ref: "#/$defs/port"}}
        outputs: [{template: objects.yaml.j2}]
        """,
    )
    config = gm.config("addonPaths: [addons]")
    assert gm("explain", "own.port", "--config", config).out.startswith("addons.own.port (string)")
    assert gm("explain", "lbex.healthPort", "--config", config).out.startswith("addons.lbex.healthPort (int")
