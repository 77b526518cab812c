package rigbay.system.soak;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/** Plays a deck of moves, shuffled by the seed, on a thread of its own. */
final class Player {
  private final String name;
  private final Map<String, Move> moves;
  private final Duration longestPause;
  private final Random random;
  private final Ledger ledger;
  private final List<String> deck = new ArrayList<>();
  private final AtomicInteger played = new AtomicInteger();
  private volatile long began;

  Player(String name, Map<String, Move> moves, Duration longestPause, long seed, Ledger ledger) {
    this.name = name;
    this.moves = new TreeMap<>(moves);
    this.longestPause = longestPause;
    this.random = new Random(seed);
    this.ledger = ledger;
  }

  Thread start(BooleanSupplier lasts) {
    began = System.nanoTime();
    var thread =
        new Thread(
            () -> {
              do {
                play(draw());
              } while (lasts.getAsBoolean());
            },
            name);
    thread.start();
    return thread;
  }

  boolean hasPlayedAll() {
    return played.get() >= moves.size();
  }

  /** Returns how long ago its latest move began. */
  Duration ageOfMove() {
    return Duration.ofNanos(System.nanoTime() - began);
  }

  private String draw() {
    if (deck.isEmpty()) {
      deck.addAll(moves.keySet());
      Collections.shuffle(deck, random);
    }
    return deck.remove(0);
  }

  private void play(String move) {
    began = System.nanoTime();
    try {
      Thread.sleep(random.nextLong(longestPause.toMillis()));
      moves.get(move).play();
      ledger.count(name + ": " + move);
    } catch (Exception | Error e) {
      var trace = new StringWriter();
      e.printStackTrace(new PrintWriter(trace));
      ledger.breach("lost: " + name + ": " + move + ": " + trace);
    }
    played.incrementAndGet();
  }
}
