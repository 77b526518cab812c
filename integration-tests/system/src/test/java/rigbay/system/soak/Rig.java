package rigbay.system.soak;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import rigbay.api.Device;
import rigbay.simulator.Card;
import rigbay.simulator.Machine;
import rigbay.simulator.Platform;

/** The simulated cards. Each driver's first can die, and AMD's suffers every injected fault. */
final class Rig {
  static final String FLAKY_DRIVER = "amd";
  static final Card FLAKY = named(Card.amd(3));
  static final Card MORTAL_NVIDIA = named(Card.nvidia(1));

  /** Only an index names it and the next, so its death makes the next one's name its own. */
  static final Card MORTAL_AMD = named(Card.amd(5)).withoutRocmId();

  static final List<Card> NVIDIA =
      List.of(MORTAL_NVIDIA, named(Card.nvidia(2)), named(Card.nvidia(4)));
  private static final List<Card> AMD =
      List.of(MORTAL_AMD, named(Card.amd(6)).withoutRocmId(), FLAKY);
  static final List<Card> CARDS = Stream.concat(NVIDIA.stream(), AMD.stream()).toList();

  private Rig() {}

  static void install(Machine machine) throws IOException {
    machine.driver("nvidia").cuda().driver(FLAKY_DRIVER);
    list(machine, MORTAL_NVIDIA, true);
    list(machine, MORTAL_AMD, true);
  }

  /** Has a mortal card's drivers list it, or not. */
  static void list(Machine machine, Card mortal, boolean alive) throws IOException {
    Card[] cards =
        (NVIDIA.contains(mortal) ? NVIDIA : AMD).stream().skip(alive ? 0 : 1).toArray(Card[]::new);
    if (NVIDIA.contains(mortal)) {
      machine.lists("nvidia", Platform.nvidia(cards).masks(Platform.Masks.CUDA)).cudaLists(cards);
    } else {
      machine.lists(FLAKY_DRIVER, Platform.amd(cards));
    }
  }

  /** Returns the UUID by which the drivers and the stand-ins name a card, even if they hide it. */
  static Optional<String> uuid(Device device) {
    return CARDS.stream()
        .filter(card -> device.pci().equals(Optional.of(card.pci())))
        .map(Card::uuid)
        .findAny();
  }

  static boolean isFlaky(Device device) {
    return uuid(device).equals(Optional.of(FLAKY.uuid()));
  }

  /** So a context tells by its driver's own word which card it is on. */
  private static Card named(Card card) {
    return card.name(card.uuid());
  }
}
