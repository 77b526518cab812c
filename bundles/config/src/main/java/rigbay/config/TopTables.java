package rigbay.config;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import rigbay.internal.identity.Identities;
import rigbay.internal.text.Spelling;
import rigbay.internal.toml.NodeReader;
import rigbay.internal.toml.TomlNode;
import rigbay.spi.config.Config.Finding;

/**
 * Tells Rigbay's tables from those of other programs. To skip one that was meant for Rigbay would
 * offer the cards that it withholds, so another letter case is read, and a near miss is refused.
 */
final class TopTables {
  static final List<String> OWN_KEYS =
      List.of(
          "prefer_plugins",
          "ignore_leftovers",
          "quirks",
          "resolvers",
          "workarounds",
          "exclude",
          "require_plugins",
          "renderers");

  private static final List<String> NAMES = List.of("devices", "device_type_definitions", "rigbay");

  private TopTables() {}

  /** Returns Rigbay's tables of one file, under their own names. */
  static TomlNode.Table asMeant(TomlNode.Table file, List<Finding> mistakes) {
    var own = new TomlNode.Table(Map.of(), file.line());
    for (Map.Entry<String, TomlNode> entry : file.entries().entrySet()) {
      String name = NodeReader.trim(entry.getKey()).toLowerCase(Locale.ROOT);
      TomlNode node = entry.getValue();
      if (NAMES.contains(name)) {
        own =
            own.overriddenBy(
                new TomlNode.Table(Map.of(name, inLowerCase(name, node)), file.line()));
        continue;
      }
      String words = "Rigbay does not read " + entry.getKey() + " here; did you mean ";
      meant(name, node)
          .ifPresent(meant -> mistakes.add(new Finding(node.line(), words + meant + "?")));
    }
    return own;
  }

  /** A key overrides that of an earlier file, whatever the letter case of each. */
  private static TomlNode inLowerCase(String name, TomlNode node) {
    return switch (name) {
      case "rigbay" -> inLowerCase(node, 0, OWN_KEYS);
      case "devices" -> inLowerCase(node, 2, DeviceTables.KEYS);
      default -> node;
    };
  }

  /** A key that one table has twice stays as it is, to be refused. */
  private static TomlNode inLowerCase(TomlNode node, int depth, List<String> keys) {
    if (!(node instanceof TomlNode.Table table)) {
      return node;
    }
    Map<String, TomlNode> entries = new LinkedHashMap<>();
    for (Map.Entry<String, TomlNode> entry : table.entries().entrySet()) {
      String key = entry.getKey();
      String lower = key.toLowerCase(Locale.ROOT);
      if (depth > 0) {
        entries.put(key, inLowerCase(entry.getValue(), depth - 1, keys));
      } else {
        boolean twice = entries.containsKey(lower) || table.entries().containsKey(lower);
        entries.put(keys.contains(lower) && !twice ? lower : key, entry.getValue());
      }
    }
    return new TomlNode.Table(entries, table.line());
  }

  private static Optional<String> meant(String name, TomlNode node) {
    if (!(node instanceof TomlNode.Table)) {
      return OWN_KEYS.contains(name) && (!name.equals("exclude") || holdsCondition(node))
          ? Optional.of("to put it under [rigbay]")
          : holdsCards(name, node) ? Optional.of("[devices.gpu.NAME]") : Optional.empty();
    }
    for (String known : NAMES) {
      if (Spelling.isSlipFor(name, known) || name.startsWith(known + ".")) {
        return Optional.of("[" + known + "]");
      }
    }
    if (Spelling.isSlipFor(name, "workarounds")) {
      return Optional.of("[rigbay.workarounds.ID]");
    }
    if (name.equals("renderers") && holdsProfiles(node)) {
      return Optional.of("[rigbay.renderers.NAME]");
    }
    if (name.matches("device[-_ ]?type.*")) {
      return Optional.of("[device_type_definitions]");
    }
    return holdsCards(name, node) ? Optional.of("[devices.gpu.NAME]") : Optional.empty();
  }

  /**
   * Returns whether a device is declared somewhere in it, as in [worker.devices.gpu.x] or [gpu.x].
   */
  private static boolean holdsCards(String name, TomlNode node) {
    if (node instanceof TomlNode.Array array) {
      return array.elements().stream().anyMatch(element -> holdsCards(name, element));
    } else if (node instanceof TomlNode.Table table) {
      boolean gpus = name.matches("(?i)(devices?[-_ ])?gpus?\\d*");
      for (Map.Entry<String, TomlNode> entry : table.entries().entrySet()) {
        if ((gpus && isDevice(entry.getValue())) || holdsCards(entry.getKey(), entry.getValue())) {
          return true;
        }
      }
      return gpus && !table.entries().isEmpty() && isDevice(table);
    } else if (node instanceof TomlNode.Scalar value) {
      return (name.equalsIgnoreCase("pci") && Identities.pci(value.text()).isPresent())
          || (name.equalsIgnoreCase("uuid") && value.text().startsWith("GPU-"));
    }
    return false;
  }

  private static boolean isDevice(TomlNode node) {
    return node instanceof TomlNode.Table table
        && (table.entries().isEmpty()
            || table.entries().keySet().stream()
                .map(key -> key.toLowerCase(Locale.ROOT))
                .anyMatch(key -> key.equals("mem") || DeviceTables.KEYS.contains(key)));
  }

  /** Another program may have a list of that name, too. */
  private static boolean holdsCondition(TomlNode node) {
    return node instanceof TomlNode.Array array
        ? array.elements().stream().anyMatch(TopTables::holdsCondition)
        : node instanceof TomlNode.Scalar value && value.text().contains("=");
  }

  private static boolean holdsProfiles(TomlNode node) {
    return ((TomlNode.Table) node)
        .entries().values().stream()
            .anyMatch(
                row ->
                    row instanceof TomlNode.Table table && table.entries().containsKey("programs"));
  }
}
