package rigbay.core.inventory;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import rigbay.api.Condition;
import rigbay.api.Device;
import rigbay.core.model.Criterion;
import rigbay.core.model.DeviceTypes;
import rigbay.spi.Resource;
import rigbay.spi.config.Config;

/**
 * The config's {@code exclude}. A condition that makes no sense for a type is true of none of its
 * devices.
 */
final class Exclusions {
  private record Rule(Config.Value written, String type, List<Criterion> criteria) {}

  private final List<Rule> rules = new ArrayList<>();

  Exclusions(Config config, DeviceTypes types, ConfigFindings findings) {
    for (Config.Value exclusion : config.exclusions()) {
      int before = rules.size();
      String mistake = "";
      for (Map.Entry<String, List<Resource>> type : types.resources().entrySet()) {
        try {
          rules.add(
              new Rule(
                  exclusion,
                  type.getKey(),
                  Stream.of(exclusion.text().split(",", -1))
                      .map(text -> lasting(Condition.parse(text), config, types))
                      .map(condition -> Criterion.of(condition, type.getKey(), type.getValue()))
                      .toList()));
        } catch (IllegalArgumentException e) {
          mistake =
              mistake.isEmpty() || types.cards().contains(type.getKey())
                  ? String.valueOf(e.getMessage())
                  : mistake;
        }
      }
      if (rules.size() == before) {
        findings.mistakes().add(new Config.Finding(exclusion.line(), "exclude: " + mistake));
      }
    }
  }

  /** Returns why a device is withheld. */
  Optional<String> of(Device device) {
    return rules.stream()
        .filter(
            rule ->
                rule.type().equals(device.type())
                    && rule.criteria().stream().allMatch(criterion -> criterion.accepts(device)))
        .map(rule -> "exclude has \"" + rule.written().text() + "\", at " + rule.written().line())
        .findFirst();
  }

  /** A mask or a control group renumbers the cards, and so would move the rule to another one. */
  private static Condition lasting(Condition condition, Config config, DeviceTypes types) {
    String name = condition.value();
    if (condition.key().equals("name")
        && types.cards().stream().anyMatch(type -> isCounted(name, type))
        && config.devices().stream().noneMatch(declared -> declared.name().equals(name))) {
      throw new IllegalArgumentException(
          name + " is another card in a process that sees fewer; name it by pci= or uuid=");
    }
    return condition;
  }

  private static boolean isCounted(String name, String type) {
    return name.startsWith(type) && name.substring(type.length()).matches("\\d+");
  }
}
