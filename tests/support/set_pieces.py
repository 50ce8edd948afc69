"""Scenes laid out by hand, in the attack frame, and what a model set makes of them."""

import math

import numpy as np

from tests.support.odds import options_of
from weakside.engine.matchup import Player
from weakside.engine.models.sets import load_models
from weakside.engine.models.shooters import Shooters
from weakside.kernels.court import COURTS
from weakside.kernels.records import DEFENSE, NOBODY, OFFENSE, READING, SCENE, STOPPAGE

HOOP = np.array([-COURTS["nba"].hoop_x, 0.0])
PLAYERS = [Player(f"{side}{slot}") for side in "od" for slot in range(5)]
SPREAD = [(-17, 0), (-24, 18), (-24, -18), (-43, 23), (-43, -23)]
FAR_END = [(40, y) for y in (-20, -10, 0, 10, 20)]


def around_hoop(distance, degrees=0):
    angle = math.radians(degrees)
    return HOOP + distance * np.array([math.cos(angle), math.sin(angle)])


def guarding(spots, gap):
    """A defender `gap` feet toward the hoop from each spot."""
    toward = HOOP - np.asarray(spots, float)
    return spots + gap * toward / np.linalg.norm(toward, axis=-1, keepdims=True)


def scene_of(offense=(), defense=(), velocity=0.0, handler=0):
    """Attackers not given are spread around the arc, and defenders not given are at the far end."""
    scenes = np.zeros(1, SCENE)
    scenes["shot_clock"], scenes["game_clock"], scenes["chance_time"], scenes["touch_time"] = 12, 400, 12, 1
    scenes["handler"], scenes["direction"], scenes["period"] = handler, -1, 1
    scenes["player"] = np.arange(10).reshape(2, 5)
    scenes["xy"][0, OFFENSE] = [*offense, *SPREAD[len(offense) :]]
    scenes["xy"][0, DEFENSE] = [*defense, *FAR_END[len(defense) :]]
    scenes["velocity"] = velocity
    return scenes


def without(scenes, side, slot):
    scenes = scenes.copy()
    scenes["player"][:, side, slot], scenes["xy"][:, side, slot] = NOBODY, np.nan
    return scenes


def odds_of(scenes, players=PLAYERS, models="default", court="nba"):
    """p_pass, p_make and value, each with a row for a scene and a column for an attacker."""
    scenes = np.concatenate(scenes, dtype=SCENE) if isinstance(scenes, list) else scenes
    readings = np.zeros(len(scenes), READING)
    readings["kind"] = STOPPAGE  # so that no scene teaches anything about the players in the next
    profiles = Shooters(court, load_models(models).shooter_types).follow(readings, scenes, players)
    return options_of(load_models(models), scenes, range(len(scenes)), profiles, court)
