package rigbay.cli.serve;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A client's command.
 *
 * @param access for each device node, whether it {@code writes} it, only {@code reads} it, or finds
 *     it {@code shut}
 * @param encoding that of its arguments, unless they are ASCII
 */
record ClientRequest(
    List<String> arguments,
    Map<String, String> environment,
    Map<String, String> access,
    Optional<String> encoding) {
  static ClientRequest of(Map<String, List<String>> message) {
    Map<String, String> environment = new HashMap<>();
    for (String variable : message.getOrDefault("variable", List.of())) {
      int equals = variable.indexOf('=');
      if (equals > 0) {
        // Of two with one name, a program gets the first.
        environment.putIfAbsent(variable.substring(0, equals), variable.substring(equals + 1));
      }
    }
    Map<String, String> access = new HashMap<>();
    for (String kind : List.of("writes", "reads", "shut")) {
      message.getOrDefault(kind, List.of()).forEach(node -> access.put(node, kind));
    }
    return new ClientRequest(
        message.getOrDefault("argument", List.of()),
        Map.copyOf(environment),
        access,
        message.getOrDefault("encoding", List.of()).stream().findFirst());
  }
}
