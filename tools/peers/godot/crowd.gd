extends "res://race.gd"
# Walkers as kinematic bodies. It prints the microseconds that the timed ticks took, and then a
# line for each watched tick, with each walker's centre in units and whether it is on the ground.

var _bodies: Array = []
# In pixels a second.
var _velocities: PoolVector2Array = PoolVector2Array()
var _started: int = 0


func _initialize() -> void:
	add_terrain()
	for walker in work.walkers:
		var body: KinematicBody2D = KinematicBody2D.new()
		add_box(body, Vector2(walker[0] + 0.1, walker[1]), Vector2(work.size[0], work.size[1]), 1)
		_bodies.append(body)
		_velocities.append(Vector2(work.speed * (UNIT if walker[2] else -UNIT), 0))


func _iteration(delta: float) -> bool:
	var watched: int = tick - int(work.warm_ticks + work.timed_ticks)
	if tick == int(work.warm_ticks):
		_started = OS.get_ticks_usec()
	if watched == 0:
		print(OS.get_ticks_usec() - _started)
	if watched >= 0:
		_print_walkers()
	if watched == int(work.watched_ticks):
		quit()
	_step(delta)
	tick += 1
	return false


func _step(delta: float) -> void:
	var fall: float = work.gravity * UNIT * delta
	var max_fall: float = work.max_fall * UNIT
	var jump: float = -work.jump_speed * UNIT
	var odds: int = int(work.jump_odds)
	for number in _bodies.size():
		var body: KinematicBody2D = _bodies[number]
		var velocity: Vector2 = _velocities[number]
		var jumps: bool = body.is_on_floor() and randi() % odds == 0
		velocity.y = jump if jumps else min(velocity.y + fall, max_fall)
		velocity.y = body.move_and_slide(velocity, Vector2.UP).y
		if body.is_on_wall():
			velocity.x = -velocity.x
		_velocities[number] = velocity


func _print_walkers() -> void:
	var walkers: Array = []
	for body in _bodies:
		walkers.append([body.position.x / UNIT, -body.position.y / UNIT, body.is_on_floor()])
	print(to_json(walkers))
