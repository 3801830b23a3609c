"""Rooms: a match, its seats and its audience, with the routes and events that reach them."""

from flask import Flask
from flask_socketio import SocketIO

from server.rooms import events, routes
from server.rooms.house import House
from server.services import Services


def install(app: Flask, socketio: SocketIO, services: Services) -> None:
    house = House(services)
    services.closing.callback(house.close)
    routes.install(app, house)
    events.install(socketio, house)
